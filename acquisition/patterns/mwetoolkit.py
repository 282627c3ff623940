"""mwetoolkit's two notations, XML and textual, read with their documented meaning."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl

from acquisition.patterns import syntax as s
from acquisition.patterns.scanner import Scanner
from acquisition.readers.annotated import ESCAPES
from workspace.errors import InputError
from workspace.wording import gettext as _

if TYPE_CHECKING:
    from workspace.xml import Element

_LAYERS = {"surface": "word", "lemma": "lemma", "pos": s.OWN_TAG}
_BACK = re.compile(r"back:(.+)\.(\w+)")


def unescape(text: str) -> str:
    return re.sub(r"\$\{\w+\}", lambda found: ESCAPES.get(found[0], found[0]), text)


def _layer(attribute: str) -> str:
    if attribute not in _LAYERS:
        raise ValueError(
            _("“{attribute}” is not one of surface, lemma, pos and syndep", attribute=attribute)
        )
    return _LAYERS[attribute]


def _test(attribute: str, value: str, wildcards: bool = True) -> s.Condition:
    if attribute == "syndep":
        relation, _colon, label = value.rpartition(":")
        if not relation:
            raise ValueError(
                _("syndep is “{value}”; write a relation and an id, as in obj:v", value=value)
            )
        return s.All((_literal("deprel", relation, True), s.DependsOn(label)))
    if back := _BACK.fullmatch(value):
        return s.Same(_layer(attribute), back[1], _layer(back[2]))
    return _literal(_layer(attribute), value, wildcards)


def _literal(layer: str, value: str, wildcards: bool) -> s.Value:
    if wildcards and "*" in value:
        return s.Value(layer, ".*".join(map(pl.escape_regex, value.split("*"))))
    return s.Value(layer, value, literal=True)


def _is_set(options: Mapping[str, str], name: str) -> bool:
    return options.get(name, "").lower() not in ("", "false", "no", "0")


def _with_options(node: s.Node, options: Mapping[str, str]) -> s.Node:
    if repeat := options.get("repeat"):
        # A reluctant repeat such as +? finds the same matches; the match mode chooses among them.
        node = s.Repeat(node, *s.repeat_bounds(repeat[0] + repeat[1:].removesuffix("?")))
    if name := options.get("id"):
        node = s.Labelled(name, node)
    return s.Ignored(node) if _is_set(options, "ignore") else node


def parse_xml_patterns(text: str, name: str) -> list[s.Pattern]:
    from workspace.xml import parse_xml

    # The text is already decoded, so whatever encoding it declares no longer holds.
    root = parse_xml(re.sub(r"<\?xml\s.*?\?>", "", text, count=1).encode(), name)
    if root.tag not in ("patterns", "pat"):
        raise InputError(
            _("expected <patterns>, found <{tag}>", tag=root.tag), name, root.sourceline
        )
    tops = [root] if root.tag == "pat" else _children(root)
    return [s.Pattern(_node(top, name, 0), line=top.sourceline) for top in tops]


def _children(element: "Element") -> list["Element"]:
    return [child for child in element if isinstance(child.tag, str)]


def _node(element: "Element", name: str, depth: int) -> s.Node:
    options = {str(key): str(value) for key, value in element.attrib.items()}
    try:
        if depth > s.MAX_NESTING:
            raise ValueError(_("a pattern may be nested at most {most} deep", most=s.MAX_NESTING))
        if element.tag == "w":
            return _with_options(_word(element, options), options)
        if element.tag == "backpat":
            return s.Again(options.get("id", ""))
        if element.tag not in ("pat", "either"):
            advice = _('write <w lemma="back:a.lemma"/>') if element.tag == "backw" else ""
            raise ValueError(
                _(
                    "<{tag!s}> is unknown; {advice}",
                    tag=element.tag,
                    advice=advice or "use <pat>, <either> or <w>",
                )
            )
        if unknown := options.keys() - {"id", "repeat", "ignore", "anchor_start", "anchor_end"}:
            raise ValueError(
                _("<{tag!s}> has no attribute “{unknown}”", tag=element.tag, unknown=min(unknown))
            )
        items = [_node(child, name, depth + 1) for child in _children(element)]
        node = s.Either(tuple(items)) if element.tag == "either" else s.series_of(items)
        items = [_with_options(node, options)]
    except ValueError as error:
        raise InputError(str(error), name, element.sourceline, "patterns") from None
    if _is_set(options, "anchor_start"):
        items.insert(0, s.Edge(start=True))
    if _is_set(options, "anchor_end"):
        items.append(s.Edge(start=False))
    return s.series_of(items)


def _word(element: "Element", options: Mapping[str, str]) -> s.Word:
    negated = options.get("neg", "").split(":")
    tests = [
        s.Not(_test(key, value)) if key in negated else _test(key, value)
        for key, value in options.items()
        if key not in ("id", "neg", "repeat", "ignore")
    ]
    for child in _children(element):
        if child.tag != "neg":
            raise ValueError(_("<w> may hold only <neg>, not <{tag!s}>", tag=child.tag))
        tests += [s.Not(_test(str(key), str(value))) for key, value in child.attrib.items()]
    return s.Word(s.all_of(tests))


def parse_textual(source: str) -> s.Pattern:
    parser = _TextualParser(source)
    try:
        root = parser.group()
    except ValueError as error:
        raise parser.error(str(error), column=parser.begun) from None
    if not parser.sees("$"):
        raise parser.unexpected(_("the end of the pattern"))
    return s.Pattern(root, source)


class _TextualParser(Scanner):
    begun = 1  # the column of the test or the options being read

    def group(self, either: bool = False) -> s.Node:
        """Where there is a bar, each child is an alternative."""
        items = []
        with self.nested():
            while not self.sees(r"$|\)"):
                if self.takes(r"\|"):
                    either = True
                else:
                    items.append(self.item())
        return s.Either(tuple(items)) if either else s.series_of(items)

    def item(self) -> s.Node:
        node: s.Node
        if opening := self.takes(r"(seq|either)?\("):
            node = self.group(opening[1] == "either")
            if not self.takes(r"\)"):
                raise self.unexpected(
                    "“)”", _("Close the ( at column {opening}", opening=opening.end())
                )
        elif self.takes(r"\["):
            tests = []
            while not self.takes(r"\]"):
                tests.append(self.test())
            node = s.Word(s.all_of(tests))
        elif bare := self.takes(r"(?:\$\{\w+\}|[^\s()\[\]{}|])+"):
            word = unescape(bare[0])
            tag = s.Value(s.OWN_TAG, f"{pl.escape_regex(word)}.*", ignore_case=True)
            node = s.Word(tag if word.isupper() else s.Value("lemma", word, literal=True))
        else:
            raise self.unexpected(_("a word"), _("Write one as [lemma=take pos=V]"))
        if not self.takes(r"\{"):
            return node
        options, self.begun = {}, self.at
        while not self.takes(r"\}"):
            option = self.takes(r'(id|repeat|ignore)="?(\{[^}]*\}\??|[^\s"}]+)"?')
            if not option:
                raise self.unexpected("id=, repeat=, ignore= or “}”")
            options[option[1]] = option[2]
        return _with_options(node, options)

    def test(self) -> s.Condition:
        self.begun = self.column
        test: s.Condition
        if found := self.takes(r"(\w+)(!?)~/((?:[^/\\]|\\.)*)/(i?)"):
            regex = found[3].replace("${space}", " ")
            test = s.Value(_layer(found[1]), regex, ignore_case=bool(found[4]), column=self.begun)
        elif found := self.takes(r"""(\w+)(!?)(=|≈≈)(?:"(\S*?)"|'(\S*?)'|([^\s\]]+))"""):
            value = unescape(found[4] or found[5] or found[6] or "")
            test = _test(found[1], value, wildcards=found[3] != "=")
        else:
            raise self.unexpected(_("a test or “]”"), _("Write one as lemma=take or pos~/V.*/"))
        return s.Not(test) if found[2] else test
