"""OntoLex-Lemon as Turtle, with decomp for components and FrAC for corpus evidence."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from lexicon.entries.reading import other_forms, senses_with_examples
from lexicon.entries.shape import Component, Entry, Example, Sense, Translation, encode
from lexicon.formats.writing import Lexicon

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dct": "http://purl.org/dc/terms/",
    "dcmitype": "http://purl.org/dc/dcmitype/",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "decomp": "http://www.w3.org/ns/lemon/decomp#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "frac": "http://www.w3.org/ns/lemon/frac#",
    "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "ili": "http://globalwordnet.org/ili/",
}
LEXINFO_POS = {
    "NOUN": "noun",
    "PROPN": "properNoun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "ADP": "adposition",
    "CCONJ": "coordinatingConjunction",
    "SCONJ": "subordinatingConjunction",
    "DET": "determiner",
    "PRON": "pronoun",
    "NUM": "numeral",
    "INTJ": "interjection",
    "PART": "particle",
}
SENSE_RELATIONS = {
    "synonym": "lexinfo:synonym",
    "antonym": "lexinfo:antonym",
    "broader": "lexinfo:hypernym",
    "narrower": "lexinfo:hyponym",
}
MATCHES = {
    "equivalent": "skos:exactMatch",
    "broader": "skos:broadMatch",
    "narrower": "skos:narrowMatch",
}
# The specification spells the class one way and its ontology file the other.
MULTIWORD = "ontolex:MultiwordExpression, ontolex:MultiWordExpression"
Statement = tuple[str, str]  # a predicate and its object; skipped when the object is empty


def write(lexicon: Lexicon) -> Iterator[str]:
    # Relative IRIs: the entries take their address from wherever the file is published.
    yield "@prefix : <#> .\n"
    yield from (f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
    licence = lexicon.licence_url and f"<{quote(lexicon.licence_url, safe=':/?#&=%')}>"
    yield _about(
        ":lexicon",
        ("a", "lime:Lexicon"),
        ("dct:title", _literal(lexicon.title)),
        ("lime:language", _literal(lexicon.language)),
        ("dct:license", licence or _literal(lexicon.licence)),
        ("owl:versionInfo", _literal(lexicon.header.release)),
        ("dct:issued", _literal(lexicon.header.date)),
        *(("dct:creator", _literal(author)) for author in lexicon.header.authors),
    )
    for entry in lexicon.entries():
        yield f"\n:lexicon lime:entry :{entry.id} .\n"
        yield from _entry(entry, lexicon)


def _literal(text: str, language: str = "") -> str:
    # Every JSON string is also a Turtle string.
    return text and encode(text).decode() + (language and f"@{language}")


def _listed(statements: Iterable[Statement], separator: str) -> str:
    return separator.join(f"{predicate} {value}" for predicate, value in statements if value)


def _about(subject: str, *statements: Statement) -> str:
    return subject + " " + _listed(statements, " ;\n    ") + " .\n"


def _blank(*statements: Statement) -> str:
    return f"[ {_listed(statements, ' ; ')} ]"


def _form(text: str, language: str) -> str:
    return _blank(("a", "ontolex:Form"), ("ontolex:writtenRep", _literal(text, language)))


def _pos(tag: str) -> Statement:
    return "lexinfo:partOfSpeech", f"lexinfo:{LEXINFO_POS[tag]}" if tag in LEXINFO_POS else ""


def _entry(entry: Entry, lexicon: Lexicon) -> Iterator[str]:
    language, senses = lexicon.language, senses_with_examples(entry)
    components = {f":{entry.id}-{n}": each for n, each in enumerate(entry.components, 1)}
    kind = MULTIWORD if len(components) != 1 else "ontolex:Word"
    relations = [relation for relation, _ in lexicon.relations(entry)]
    yield _about(
        f":{entry.id}",
        ("a", f"ontolex:LexicalEntry, {kind}"),
        ("ontolex:canonicalForm", _form(entry.headword, language)),
        *(("ontolex:otherForm", _form(form, language)) for form in other_forms(entry)),
        _pos(entry.pos),
        ("dct:type", _literal(entry.type)),
        ("dct:type", _literal(entry.subtype)),
        ("rdfs:comment", _literal(entry.note)),
        ("decomp:constituent", ", ".join(components)),
        *((f"rdf:_{number}", name) for number, name in enumerate(components, 1)),
        ("ontolex:sense", ", ".join(f":{sense.id}" for sense, _ in senses)),
        *(("frac:frequency", _frequency(each.corpus, each.count)) for each in entry.frequencies),
        *(("dct:replaces", f":{merged}") for merged in entry.merged_ids),
        *(("vartrans:lexicalRel", f":{relation.target}") for relation in relations),
    )
    for name, component in components.items():
        yield _component(name, component, language)
    for sense, examples in senses:
        yield _sense(sense, examples, language)
    for relation in relations:
        category = SENSE_RELATIONS.get(relation.type) or _blank(
            ("rdfs:label", _literal(relation.type))
        )
        yield _about(
            "[]",
            ("a", "vartrans:LexicalRelation"),
            ("vartrans:source", f":{entry.id}"),
            ("vartrans:target", f":{relation.target}"),
            ("vartrans:category", category),
        )


def _component(name: str, component: Component, language: str) -> str:
    word = _blank(
        ("a", "ontolex:Word"),
        ("ontolex:canonicalForm", _form(component.lemma or component.form, language)),
        _pos(component.pos),
    )
    return _about(
        name,
        ("a", "decomp:Component"),
        ("rdfs:label", _literal(component.form, language)),
        ("decomp:correspondsTo", "" if component.slot else word),
    )


def _text_named(title: str) -> str:
    return title and _blank(("a", "dcmitype:Text"), ("dct:title", _literal(title)))


def _frequency(corpus: str, count: int) -> str:
    return _blank(
        ("a", "frac:Frequency"), ("rdf:value", str(count)), ("frac:observedIn", _text_named(corpus))
    )


def _attestation(example: Example, language: str) -> str:
    return _blank(
        ("a", "frac:Attestation"),
        ("rdf:value", _literal(example.text, language)),
        ("frac:observedIn", _text_named(example.source)),
    )


def _translation(translation: Translation) -> str:
    entry = _blank(
        ("a", "ontolex:LexicalEntry"),
        ("ontolex:canonicalForm", _form(translation.text, translation.language)),
    )
    return _blank(
        ("a", "ontolex:LexicalSense"),
        ("ontolex:isSenseOf", entry),
        ("lexinfo:normativeAuthorization", f"lexinfo:{translation.status}Term"),
    )


def _sense(sense: Sense, examples: list[Example], language: str) -> str:
    matches = [
        (MATCHES[link.kind], f"ili:{link.ili}")
        for link in sense.links
        if re.fullmatch(r"i[0-9]+", link.ili)
    ]
    return _about(
        f":{sense.id}",
        ("a", "ontolex:LexicalSense"),
        ("skos:definition", _literal(sense.definition, language)),
        ("dct:subject", _literal(sense.domain)),
        ("ontolex:usage", sense.register and _blank(("rdf:value", _literal(sense.register)))),
        *(("lexinfo:gloss", _literal(text, language)) for text in sense.paraphrases),
        *(("vartrans:translation", _translation(each)) for each in sense.translations),
        *(("frac:attestation", _attestation(example, language)) for example in examples),
        (
            "ontolex:isLexicalizedSenseOf",
            _blank(("a", "ontolex:LexicalConcept"), *matches) if matches else "",
        ),
    )
