"""Sentence-transformers models with random weights, small enough to make in a test."""

import warnings

import pytest

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "owls", "hunt", "mice", "hide", "query", ":"]
TEXTS = ["owls hunt mice", "mice", "Mice hide  owls ", "", "owls hide", "bats " + "hunt mice " * 20]


def import_library():
    return pytest.importorskip("sentence_transformers")


def import_modules():
    return pytest.importorskip("sentence_transformers.sentence_transformer.modules")


def save_transformer(folder, seed=0, dtype="float32"):
    import_library()
    import torch
    import transformers

    transformers.set_seed(seed)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(WORDS), intermediate_size=64, **sizes)
    transformers.BertModel(config).to(getattr(torch, dtype)).save_pretrained(folder)
    transformers.BertTokenizer({word: row for row, word in enumerate(WORDS)}).save_pretrained(
        folder
    )
    return str(folder)


def save_model(folder, pooling=None, *later_modules, **options):
    library = import_library()
    transformer = import_modules().Transformer(save_transformer(folder), max_seq_length=16)
    modules = [transformer, import_modules().Pooling(32, **pooling or {}), *later_modules]
    library.SentenceTransformer(modules=modules, **options).save(
        str(folder), create_model_card=False
    )
    return str(folder)


def add_onnx(folder):
    """As the hub's files are: the transformer alone, with its three inputs."""
    import torch
    import transformers

    names = ["input_ids", "attention_mask", "token_type_ids"]

    class States(torch.nn.Module):
        def forward(self, *inputs):
            return self.model(**dict(zip(names, inputs, strict=True))).last_hidden_state

    states, ones = States(), torch.ones((2, 5), dtype=int)
    states.model = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager")
    (folder / "onnx").mkdir()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            states.eval(),
            (ones * 4, ones, ones * 0),
            folder / "onnx/model.onnx",
            input_names=names,
            dynamic_axes={name: {0: "batch", 1: "length"} for name in names},
            dynamo=False,
        )


def encode_with_library(name, texts=TEXTS, **options):
    model = import_library().SentenceTransformer(str(name), device="cpu").float()
    return model.encode(texts, normalize_embeddings=True, **options)
