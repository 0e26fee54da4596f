import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

import psyparse as pp
from psyparse.experiments.accuracy import held_out
from psyparse.models import lexical_sites as sites
from psyparse.models.language_model import as_read, language_model, stored_states
from psyparse.models.lexical import LexicalRanker
from psyparse.models.lexical_gather import dotted, summed
from psyparse.models.ranker import Training


def test_it_beats_the_baselines_on_unseen_sentences(model):
    starter = pp.load_treebank("starter")
    unseen = starter.select([at for at, length in enumerate(starter.lengths) if length == 17])
    own, *baselines = held_out(model, pp.attachments_of(unseen, False))
    assert own["top1"] > max(each["top1"] for each in baselines) + 0.08


def test_changing_every_later_word_leaves_earlier_scores_unchanged(either, small):
    random = np.random.default_rng(0)
    for tree in small.normalised(False)[:12]:
        steps = pp.derive(tree)
        kept = int(random.integers(1, len(steps)))
        swapped = [step._replace(word=str(random.choice(["n't", "''", "zebra", "."]))) for step in steps[kept:]]
        scores = []
        for variant in (steps, steps[:kept] + swapped, steps[:kept]):
            forests = either.grammar.forests(pp.Attachments.of([pp.rebuild(variant)]))
            scores.append(np.split(either.score(forests), [forests.start[kept]]))
        assert not np.allclose(scores[0][1], scores[1][1])
        for earlier, _ in scores[1:]:
            np.testing.assert_allclose(earlier, scores[0][0], atol=1e-3 if either.spec.language_model else 2e-5)


def test_sites_describe_the_trees_own_frontiers(model, small):
    table = pp.attachments_of(small.select(range(60)), False)
    labels = model.lexicon.label_ids
    chains = sites.Chains.of(table.paths, labels)
    contexts = sites.Contexts.along(np.diff(table.row_start), table.path, table.depth, chains)
    for row in range(len(table)):
        records = contexts.select(np.array([row + table.sentence[row]])).records[1:]
        wanted = [
            [
                labels[node.label],
                table.position[row] - len(node.tokens()),
                len(node.children),
                labels[node.children[-1].label],
            ]
            for node in pp.frontier(table.context(row))
        ]
        assert records[:, [sites.LABEL, sites.START, sites.CHILDREN, sites.LAST]].tolist() == wanted


def test_compiled_gathers_match_plain_autograd():
    torch.manual_seed(0)
    left, right = (torch.randn(rows, 9, requires_grad=True) for rows in (7, 5))
    picks, others = torch.randint(7, (20, 3)), torch.randint(5, (20,))
    ours = (summed(left, picks).sum(1) * dotted(left, right, picks[:, 0], others)).sum()
    plain = (left[picks].sum((1, 2)) * (left[picks[:, 0]] * right[others]).sum(1)).sum()
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(torch.autograd.grad(ours, (left, right)), torch.autograd.grad(plain, (left, right)))


def test_interrupted_training_resumes_to_the_same_weights(small, spec, tmp_path):
    table = pp.attachments_of(small.select(range(40)), False)
    training = Training(pp.Grammar.of(table), table, table, seed=3)

    def interrupt(done, _):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        LexicalRanker.fit(spec, replace(training, checkpoint=tmp_path, on_epoch=interrupt))
    epochs = []
    resumed = LexicalRanker.fit(spec, replace(training, checkpoint=tmp_path, on_epoch=lambda at, _: epochs.append(at)))
    assert epochs == [3, 4]
    np.testing.assert_equal(resumed.arrays, LexicalRanker.fit(spec, training).arrays)
    other = LexicalRanker.fit(spec, replace(training, seed=4))
    assert not np.allclose(other.arrays["word_parts"], resumed.arrays["word_parts"])


def test_a_missing_device_is_refused(small):
    with pytest.raises(pp.PsyparseError, match="cannot use the device"):
        pp.train(model=pp.model_spec("lexical", device="abacus"), train=small)


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("`` I did n't , '' she said .", '"I didn\'t," she said.'),
        ("Tom 's dog -LRB- a pug -RRB- cost $ 5 , or 3 % .", "Tom's dog (a pug) cost $5, or 3%."),
        ("the boys ' 1\\/2 share ca n't grow", "the boys' 1/2 share can't grow"),
        ('a " b " c', 'a "b" c'),
    ],
)
def test_the_language_model_gets_text_as_a_reader_sees_it(tokens, text):
    assert "".join(as_read(tokens.split())) == text


def test_a_words_state_is_that_of_the_text_ending_with_it(tiny_lm):
    reader, tokens = language_model(tiny_lm), ["``", "I", "did", "n't", "see", "Zyx", "'s", "dog", ".", "''"]
    assert reader.tokeniser.tokenize("I didn't")[1] != reader.tokeniser.tokenize("I did")[1]
    states = reader.states(tokens)
    for stop in range(1, len(tokens) + 1):
        ids = reader.tokeniser("<s>" + "".join(as_read(tokens[:stop])), return_tensors="pt")["input_ids"]
        layer = reader.model(ids, output_hidden_states=True).hidden_states[1][0, -1]
        np.testing.assert_allclose(states[stop - 1, :16], torch.layer_norm(layer, [16]).detach(), atol=5e-3)


def test_word_surprisals_add_up_to_the_language_models_own_loss(tiny_lm):
    reader, text = language_model(tiny_lm), '"I didn\'t," Zyx said (twice).'
    ids = reader.tokeniser("<s>" + text, return_tensors="pt")["input_ids"]
    bits = reader.model(ids, labels=ids).loss.item() * (ids.shape[1] - 1) / math.log(2)
    surprisals = reader.surprisals(text.split())
    assert len(surprisals) == 5 and surprisals.min() > 0 and surprisals.sum() == pytest.approx(bits, rel=1e-5)


def test_states_are_computed_once(tiny_lm, monkeypatch):
    first = stored_states(tiny_lm, "cpu", ["Only", "once"])
    monkeypatch.setattr("psyparse.models.language_model.language_model", None)
    np.testing.assert_equal(stored_states(tiny_lm, "cpu", ["Only", "once"]), first)


def test_a_network_refuses_a_language_model_with_other_weights(lm_model, tiny_lm, tmp_path):
    other = shutil.copytree(tiny_lm, tmp_path / "other")
    reader = language_model(tiny_lm).model
    type(reader)(reader.config).save_pretrained(other)
    with pytest.raises(pp.PsyparseError, match="is not the language model"):
        pp.parse("Hello there.", replace(lm_model, spec=replace(lm_model.spec, language_model=str(other))))


def test_a_folder_that_is_no_language_model_is_named(tiny_lm, tmp_path):
    with pytest.raises(pp.PsyparseError, match="Cannot load the language model"):
        language_model(str(tmp_path))
