import random

import pytest

from acquisition.analysis import load_analyser
from acquisition.analysis.parser import has_udpipe
from acquisition.analysis.trained import Trained
from acquisition.analysis.training import fit, score, tagged_sentences
from acquisition.languages import get_language
from acquisition.readers import ReadOptions, read_corpus
from phrasewright.cli import main
from tests.documents import read, sentences, toy_treebank
from tests.support import shared, unavailable
from workspace.errors import InputError


def gold(path):
    return tagged_sentences(read_corpus([shared(f"data/{path}")], ReadOptions()))


def test_default_english_tagging_on_the_ewt_test_split():
    test = gold("ud-english-ewt/en_ewt-ud-test.conllu.gz")
    assert score(load_analyser(None, get_language("en")), test)["upos"] >= 0.89


def test_a_tagger_trained_on_irish_tweets_beats_each_word_s_commonest_tag():
    from nltk.tag import DefaultTagger, UnigramTagger

    train, dev = (
        gold(f"ud-irish-twittirish/ga_twittirish-ud-{s}.conllu") for s in ("train", "dev")
    )
    pairs = [[list(zip(s["word"], s["upos"], strict=True)) for s in part] for part in (train, dev)]
    baseline = UnigramTagger(pairs[0], backoff=DefaultTagger("NOUN")).accuracy(pairs[1])
    assert score(Trained(fit(train, get_language("ga"))), dev)["upos"] > baseline + 0.05


def test_train_makes_a_model_that_tags_and_parses_raw_text(tmp_path, capsys):
    if not has_udpipe():
        unavailable("the udpipe extra is not installed")
    (tmp_path / "bank").write_text(toy_treebank(random.Random(1)))
    model = str(tmp_path / "model.zip")
    main(["train", str(tmp_path / "bank"), "--language", "eo", "--parser", "-o", model])
    assert "upos\t1.0000" in capsys.readouterr().out
    words, _ = read(tmp_path / "t", "la verda rano saltas.", language="eo", analyser=model)
    assert sentences(words, "upos") == ["DET ADJ NOUN VERB PUNCT"]
    assert words["head"].to_list() == [3, 3, 4, 0, 4]
    with pytest.raises(InputError, match="trained on Esperanto, not French"):
        read(tmp_path / "t", language="fr", analyser=model)


def test_a_spacy_pipeline_segments_and_annotates(tmp_path):
    try:
        import spacy
    except ImportError:
        unavailable("the spacy extra is not installed")
    pipeline = spacy.blank("zh")  # it splits by character
    pipeline.add_pipe("attribute_ruler").add([[{"ORTH": "猫"}]], {"POS": "NOUN", "DEP": "ROOT"})
    pipeline.to_disk(tmp_path / "model")
    analyser = f"spacy:{tmp_path / 'model'}"
    words, _ = read(tmp_path / "t", "我非常喜欢猫。你呢？", language="zh", analyser=analyser)
    assert sentences(words) == ["我 非 常 喜 欢 猫 。", "你 呢 ？"]
    assert words.filter(word="猫").select("upos", "deprel", "head").row(0) == ("NOUN", "ROOT", 0)
    with pytest.raises(InputError, match="no spaCy model"):
        read(tmp_path / "t", language="zh", analyser="spacy:absent")
