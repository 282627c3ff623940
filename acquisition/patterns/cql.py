"""CQL, as in CWB and Sketch Engine, with arrows for dependencies. See docs/patterns.md."""

import re
from dataclasses import replace

from acquisition.patterns import syntax as s
from acquisition.patterns.scanner import Scanner
from workspace.wording import gettext as _

ATTRIBUTES = {name: name for name in ("word", "lemma", "upos", "xpos", "feats", "deprel", "mwe")}
ATTRIBUTES |= {"pos": "upos", "tag": "xpos", "lc": "word", "lemma_lc": "lemma"}

_OTHER_NAMES = {"form": "word", "surface": "word", "text": "word", "dep": "deprel", "rel": "deprel"}
_NAME = r"\w+"
_STRING = r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|[“„]([^“”]*)[”“]"""
_REPEAT = r"[?*+]|\{[^{}\[\]]*\}"
_ARROW = r"(?!</?s\s*/?>)[<>]"
_END_OF_SERIES = r"$|[|);&]|::|(within|order)\b(?!\s*:)"


def parse_cql(source: str) -> s.Pattern:
    return _Parser(source).pattern()


class _Parser(Scanner):
    def pattern(self) -> s.Pattern:
        if self.sees("$"):
            raise self.error(_("the pattern is empty"), 'Try [upos="ADJ"] [upos="NOUN"]')
        pattern = s.Pattern(self.alternatives(), self.source)
        while not self.takes(r";?\s*$"):
            if self.takes("::|&"):
                conditions = (pattern.condition, self.condition(labelled=True))
                pattern = replace(pattern, condition=s.All(conditions))
            elif self.takes(r"within\b"):
                if not self.takes(r"s\b|<s\s*/?>"):
                    raise self.unexpected("“s”", _("Matches always stay within a sentence"))
            elif self.takes(r"order\b"):
                if not (names := self.takes(r"(?:(?!within\b)(?:\w+|\*)[\s,]*)+")):
                    raise self.unexpected("labels", _("Write them as in: order v n"))
                pattern = replace(pattern, order=tuple(re.findall(r"\w+|\*", names[0])))
            else:
                raise self.unexpected(
                    _("the end of the pattern"), _("Remove it, or open its bracket")
                )
        return pattern

    def alternatives(self) -> s.Node:
        with self.nested():
            options = [self.series()]
            while self.takes(r"\|"):
                options.append(self.series())
        return options[0] if len(options) == 1 else s.Either(tuple(options))

    def series(self) -> s.Node:
        column = self.column
        items = [self.item()]
        if self.sees(_ARROW):
            return self.links(self.as_tree(items[0], column))
        while not self.sees(_END_OF_SERIES):
            if self.sees(_ARROW):
                raise self.mixed()
            items.append(self.item())
        return s.series_of(items)

    def mixed(self, column: int | None = None) -> s.PatternError:
        return self.error(
            _("an arrow links two single words, and cannot be mixed with words in a row"),
            _("Link every word by an arrow, or write a row and test heads in it: v:[] [head=v]"),
            column,
        )

    def links(self, tree: s.Tree) -> s.Tree:
        while arrow := self.takes(_ARROW):
            relation: s.Condition = s.ANY_WORD
            if self.source[self.at : self.at + 1].strip() and self.sees(_STRING):
                relation = self.value("deprel", arrow.end())
            elif names := re.compile(r"[\w:|]*\w(?![\w:])").match(self.source, self.at):
                self.at = names.end()
                relation = s.Value("deprel", f"({names[0]})(:.*)?", column=arrow.end())
            column = self.column
            target = self.as_tree(self.item(), column)
            link = s.Link(arrow[0] == ">", relation, target, arrow.end())
            tree = replace(tree, links=(*tree.links, link))
        if not self.sees(_END_OF_SERIES):
            raise self.mixed()
        return tree

    def as_tree(self, node: s.Node, column: int) -> s.Tree:
        match node:
            case s.Tree():
                return node
            case s.Word():
                return s.Tree(node)
            case s.Ignored(item):
                return replace(self.as_tree(item, column), ignored=True)
            case s.Labelled(name, item):
                return replace(self.as_tree(item, column), name=name)
        raise self.mixed(column)

    def item(self) -> s.Node:
        if edge := self.takes(r"<(/?)s\s*>"):
            return s.Edge(start=not edge[1])
        ignored = bool(self.takes("~"))
        label = self.takes(rf"({_NAME})\s*:(?!:)")
        target = self.takes("@")
        column = self.column
        node: s.Node
        if self.takes(r"\[\s*\]"):
            node, ignored = s.Word(), ignored or not (label or target)
        else:
            node = self.atom()
        if repeat := self.takes(_REPEAT):
            if any(isinstance(part, s.Tree) for part in s.walk(node)):
                raise self.mixed(column)
            try:
                node = s.Repeat(node, *s.repeat_bounds(repeat[0]))
            except ValueError as error:
                raise self.error(str(error), column=repeat.start() + 1) from None
        if label:
            node = s.Labelled(label[1], node)
        return s.Ignored(node) if ignored else node

    def atom(self) -> s.Node:
        column = self.column
        if self.takes(r"\["):
            condition = self.condition()
            if not self.takes(r"\]"):
                joins = self.sees(r"(,|and\b)?\s*\w+\s*!?=")
                advice = (
                    _("Join tests with &")
                    if joins
                    else _("Close the [ at column {column}", column=column)
                )
                raise self.unexpected("“]”", advice)
            return s.Word(condition)
        if self.takes(r"\("):
            node = self.alternatives()
            if not self.takes(r"\)"):
                raise self.unexpected("“)”", _("Close the ( at column {column}", column=column))
            return node
        if self.sees("[\"'“„]"):
            return s.Word(self.value("word", column))
        advice = _('A word is written as [lemma="take"], "took" or []')
        if test := self.sees(rf"{_NAME}\s*!?=\s*(?:{_STRING})"):
            advice = f"Write [{test[0]}]"
        elif bare := self.sees(_NAME):
            advice = f'Write [{"upos" if bare[0].isupper() else "lemma"}="{bare[0]}"]'
        elif self.sees(r"\{"):
            advice = _("A repeat follows a word and is closed by }, as in []{0,3}")
        raise self.unexpected(_("a word"), advice)

    def condition(self, labelled: bool = False) -> s.Condition:
        """`labelled` conditions stand after the pattern, and say which word they test."""
        with self.nested():
            options: list[s.Condition] = []
            while not options or self.takes(r"\|"):
                tests = [self.test(labelled)]
                while self.takes("&"):
                    tests.append(self.test(labelled))
                options.append(s.all_of(tests))
        return options[0] if len(options) == 1 else s.AnyOf(tuple(options))

    def test(self, labelled: bool) -> s.Condition:
        column = self.column
        if self.takes("!"):
            with self.nested():
                return s.Not(self.test(labelled))
        if self.takes(r"\("):
            condition = self.condition(labelled)
            if not self.takes(r"\)"):
                raise self.unexpected("“)”", _("Close the ( at column {column}", column=column))
            return condition
        if labelled:
            if not (label := self.takes(rf"({_NAME})\.")):
                raise self.unexpected(_("a label"), _("Write a condition such as a.lemma=b.lemma"))
            return s.At(label[1], self.test(False), column)
        if relative := self.takes(r"(head|child)\s*(\.|(?=\())"):
            with self.nested():
                return s.Related(relative[1], self.test(False), column)
        if head := self.takes(rf"head\s*(!?)=\s*({_NAME})"):
            depends = s.DependsOn(head[2], column)
            return s.Not(depends) if head[1] else depends
        name = self.attribute()
        if not (operator := self.takes("(!?)=(=?)")):
            raise self.unexpected("= or !=", f'Write [{name}="…"]')
        test: s.Value | s.Same
        if other := self.takes(rf"({_NAME})\.(?=[a-z])"):
            same = s.Same(ATTRIBUTES[name], other[1], ATTRIBUTES[self.attribute()], column=column)
            flags = self.flags()
            test = replace(same, ignore_case="c" in flags, ignore_accents="d" in flags)
        else:
            test = self.value(ATTRIBUTES[name], column, literal=bool(operator[2]))
        if name.endswith("lc"):
            test = replace(test, ignore_case=True)
        return s.Not(test) if operator[1] else test

    def attribute(self) -> str:
        if not (name := self.sees(_NAME)):
            raise self.unexpected(_("an attribute"), _('Write a test such as lemma="take"'))
        if name[0] in ATTRIBUTES:
            self.at = name.end()
            return name[0]
        from difflib import get_close_matches

        close = get_close_matches(name[0].lower(), [*ATTRIBUTES, *_OTHER_NAMES], 1)
        advice = _("The attributes are word, lemma, upos, xpos, feats and deprel")
        if self.sees(r"\w+\s*\]"):
            advice = f'Write [{"upos" if name[0].isupper() else "lemma"}="{name[0]}"]'
        elif close:
            advice = _(
                "Did you mean {other_names}?", other_names=_OTHER_NAMES.get(close[0], close[0])
            )
        raise self.error(_("“{name}” is not an attribute", name=name[0]), advice)

    def value(self, layer: str, column: int, literal: bool = False) -> s.Value:
        if not (string := self.takes(_STRING)):
            if self.sees("[\"'“„]"):
                raise self.error(
                    _("this quotation mark is never closed"), _('Add " after the value')
                )
            bare = self.sees(r"[^\s\]&)]+")
            raise self.unexpected(_("a value in quotes"), f'Write "{bare[0]}"' if bare else "")
        text = next(group for group in string.groups() if group is not None)
        flags = self.flags()
        if literal := literal or "l" in flags:
            text = re.sub(r"""\\(["'\\])""", r"\1", text)
        return s.Value(layer, text, literal, "c" in flags, "d" in flags, column)

    def flags(self) -> str:
        if not (flags := self.takes(r"%(\w*)")):
            return ""
        if not flags[1] or set(flags[1]) - set("cdl"):
            advice = _("Use %c to ignore case, %d to ignore accents, %l for literal text")
            raise self.error(
                _("“{flags}” is not a flag", flags=flags[0]), advice, flags.start() + 1
            )
        return flags[1]
