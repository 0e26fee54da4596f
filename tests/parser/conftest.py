from dataclasses import replace

import pytest

import psyparse as pp


@pytest.fixture(scope="session")
def small():
    """Enough short sentences to learn the commonest structures in a few seconds."""
    starter = pp.load_treebank("starter")
    return starter.select([at for at, length in enumerate(starter.lengths) if length <= 16][:700])


@pytest.fixture(scope="session")
def spec():
    return replace(pp.model_spec("lexical"), units=32, epochs=4)


@pytest.fixture(scope="session")
def model(small, spec):
    return pp.train(model=spec, train=small)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    file = tmp_path_factory.mktemp("model") / "lexical.safetensors"
    model.save(file)
    return file


@pytest.fixture(scope="session")
def tiny_lm(small, tmp_path_factory):
    """The folder of a random GPT-2, with a byte-level tokeniser learned here."""
    transformers = pytest.importorskip("transformers")
    import tokenizers
    import torch

    from psyparse.models.language_model import as_read

    folder = tmp_path_factory.mktemp("lm")
    texts = ["".join(as_read([leaf.word for leaf in tree.tokens()])) for tree in small.normalised(False)]
    learned = tokenizers.ByteLevelBPETokenizer()
    learned.train_from_iterator([*texts, *["I didn't"] * 50], 600, special_tokens=["<s>"], show_progress=False)
    learned.save(str(folder / "tokenizer.json"))
    tokeniser = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), bos_token="<s>")
    tokeniser.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"vocab_size": 600, "n_embd": 16, "n_layer": 3, "n_head": 2, "n_positions": 128, "initializer_range": 0.3}
    transformers.GPT2LMHeadModel(transformers.GPT2Config(**sizes, bos_token_id=0, eos_token_id=0)).save_pretrained(
        folder
    )
    return str(folder)


@pytest.fixture(scope="session")
def lm_model(small, spec, tiny_lm):
    return pp.train(model=replace(spec, language_model=tiny_lm, epochs=1), train=small.select(range(80)))


@pytest.fixture(params=["model", "lm_model"])
def either(request):
    return request.getfixturevalue(request.param)
