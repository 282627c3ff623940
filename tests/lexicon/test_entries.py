"""The operations on entries that need no database."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.languages import get_language
from lexicon.entries import shape as s
from lexicon.entries.combining import merged, split
from lexicon.entries.differences import choices, differences, resolved
from lexicon.entries.from_evidence import entry_from_evidence, take_answers
from lexicon.entries.headwords import analyse, follow_edit, near_keys, own_keys
from lexicon.entries.typology import DEFAULT_FIELDS, DEFAULT_TYPOLOGY
from lexicon.entries.validation import cleaned, converted
from tests.lexicon.samples import evidence, full_entry
from workspace.errors import InputError

ENGLISH = get_language("en")


def admitted(*arguments, **options):
    return entry_from_evidence(evidence(*arguments, **options), ENGLISH, DEFAULT_TYPOLOGY)


@pytest.mark.parametrize(
    ("words", "forms", "headword"),
    [
        ("human/ADJ right/NOUN", {"human rights": 6, "human right": 2}, "human rights"),
        ("credit/NOUN card/NOUN", {"credit cards": 12, "credit card": 8}, "credit card"),
        ("take/VERB place/NOUN", {"took place": 30, "take place": 2}, "take place"),
        ("red/ADJ tape/NOUN", {"Red Tape": 6, "red tape": 4}, "red tape"),
        ("great/ADJ service/NOUN", {"Great service": 5}, "great service"),
        ("stay/VERB away/ADV", {"STAY AWAY": 3}, "stay away"),
        ("United/PROPN State/PROPN", {"United States": 40, "united states": 1}, "United States"),
        ("pick/VERB up/ADP", {"pick … up": 9, "picked up": 5}, "pick up"),
    ],
)
def test_the_citation_form(words, forms, headword):
    assert admitted(words, forms).headword == headword


def test_an_article_that_always_fills_the_gap_is_cited():
    texts = ["He [kicked] the [bucket].", "Do not [kick] the [bucket]."]
    entry = admitted("kick/VERB bucket/NOUN", {"kicked … bucket": 1, "kick … bucket": 1}, texts)
    assert (entry.headword, entry.key) == ("kick the bucket", "kick bucket")
    assert [part.inflects for part in entry.components] == [True, False]
    assert (entry.pos, entry.type, entry.flexibility) == ("VERB", "verbal", s.Flexibility(gap=1))


def test_only_answers_that_agree_are_taken():
    entry = admitted("take/VERB walk/NOUN", {"take walk": 1})
    answers = {
        "verbal_subtype": ["light-verb construction"] * 2,
        "difficulty": ["fixed", "collocation"],
        "paraphrases": ["walk; stroll", "walk"],
    }
    take_answers(entry, answers, s.Header(typology=DEFAULT_TYPOLOGY, fields=DEFAULT_FIELDS))
    assert (entry.subtype, entry.fields) == ("light-verb construction", {})
    assert cleaned(entry).senses[0].paraphrases == ["walk", "stroll"]


def keys(headword, code="en"):
    entry = s.Entry(headword=headword)
    analyse([entry], get_language(code))
    return own_keys(entry) | near_keys(entry, get_language(code))


@pytest.mark.parametrize(
    ("headword", "key"),
    [
        ("pull someone's leg", "pull leg"),
        ("pull sb’s leg", "pull my leg"),
        ("take (sth) for granted", "take for granted"),
        ("Human Rights", "human right"),
        ("kicked the bucket", "kick bucket"),
        ("something else", "something else"),
    ],
)
def test_a_headword_is_known_despite(headword, key):
    assert key in keys(headword)


def test_an_article_may_matter():
    assert "in front" not in keys("in the front")
    assert "prendre décision" in keys("prendre une décision", "fr")


def test_typing_a_slot_into_a_headword_keeps_what_was_known():
    before = admitted("pull/VERB leg/NOUN", {"pull … leg": 2, "pulled … leg": 1})
    entry = s.copy_of(before)
    entry.headword = "pull someone's leg"
    follow_edit(before, entry, ENGLISH)
    assert [(c.form, c.slot, c.inflects) for c in entry.components] == [
        ("pull", False, True),
        ("someone's", True, False),
        ("leg", False, False),
    ]
    assert entry.key == "pull leg"


def test_evidence_follows_a_merge():
    one = cleaned(admitted("data/NOUN base/NOUN", {"data base": 3}, ["A [data base]."]))
    other = cleaned(admitted("data/NOUN bank/NOUN", {"data bank": 5}, ["A [data bank]."]))
    entry = cleaned(merged(one, other))
    assert [(v.form, v.count) for v in entry.variants] == [("data bank", 5), ("data base", 3)]
    assert (entry.frequencies[0].count, len(entry.examples)) == (8, 2)
    assert (entry.aliases, entry.merged_ids) == (["data bank"], [other.id])


def test_splitting_and_merging_again_counts_nothing_twice():
    entry = full_entry()
    stays, leaves = map(cleaned, split(entry, [entry.senses[0].id]))
    assert (stays.examples, leaves.examples) == ([], entry.examples)
    again = cleaned(merged(stays, leaves))
    assert (again.frequencies, again.senses[::-1]) == (entry.frequencies, entry.senses)


EDITS = [
    lambda entry: setattr(entry, "note", "changed"),
    lambda entry: entry.fields.pop("origin"),
    lambda entry: setattr(entry.senses[0], "definition", "changed"),
    lambda entry: entry.senses[0].translations.pop(),
    lambda entry: entry.senses.pop(1),
    lambda entry: entry.senses.append(s.Sense(id="s0000000000a3", definition="new")),
]


def edited(numbers):
    entry = full_entry()
    for number in sorted(numbers):
        EDITS[number](entry)
    return cleaned(entry)


@given(st.sets(st.integers(0, 5)), st.sets(st.integers(0, 5)))
def test_two_peoples_edits_of_different_parts_add_up(mine, theirs):
    versions = edited([]), edited(mine), edited(theirs)
    found = choices(*versions)
    assert all(choice.changed_by != "both" for choice in found)
    keep = [choice.name for choice in found if choice.changed_by == "me"]
    assert cleaned(resolved(*versions, keep)) == edited(mine | theirs)


def test_editing_a_sense_that_another_removed_is_a_conflict():
    mine = full_entry()
    mine.senses[1].definition = "changed"
    (choice,) = choices(full_entry(), mine, edited([4]))
    assert (choice.label, choice.changed_by, choice.theirs) == ("Sense 2", "both", "")


def test_differences_are_worded():
    after = full_entry()
    after.senses[1].definition = "=1+1 to fool"
    (difference,) = differences(full_entry(), after)
    assert difference.label == "Sense 2: definition"
    assert difference.words == [("same", "=1+1 to"), ("removed", " deceive"), ("added", " fool")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"headword": " \x00"}, "needs a headword"),
        ({"headword": "a b", "colour": 1}, "unknown field `colour`"),
        ({"headword": "a \ud800"}, "surrogates"),
        ({"headword": "a b", "examples": [{"text": "a b", "spans": [[1, 9]]}]}, "lies outside"),
        ({"headword": "a", "senses": [{"translations": [{"language": "?", "text": "b"}]}]}, "code"),
        ({"headword": "a b", "relations": [{"type": "synonym", "target": "7"}]}, "entry's id"),
    ],
)
def test_bad_entries_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        cleaned(converted(data, s.Entry))


def test_a_run_that_saw_no_gap_does_not_forbid_one():
    assert admitted("take/VERB off/ADP", {"took off": 3, "take off": 1}).flexibility is None
