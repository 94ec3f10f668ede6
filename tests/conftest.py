import subprocess
import sys

import pytest

from askrel import Reader

SENTENCES = [
    "Alan Turing studied at Princeton University, and later worked in Manchester.",
    "Where did Grace Hopper study? Who founded the company in 1998?",
    "The quick brown fox jumps over the lazy dog; Zoë's café opened on 3 March!",
]


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def run_cli():
    def run(*args, stdin=None, **options):
        command = [sys.executable, "-m", "askrel", *map(str, args)]
        return subprocess.run(command, input=stdin or "", capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="session")
def make_checkpoint(tmp_path_factory):
    """Builds a small untrained QA checkpoint of a family, with that family's real tokenizer."""
    import torch
    import transformers as tf

    families = {
        "bert": (tf.BertTokenizer, tf.BertConfig),
        "roberta": (tf.RobertaTokenizer, tf.RobertaConfig),
        "xlm-roberta": (tf.XLMRobertaTokenizer, tf.XLMRobertaConfig),
        "albert": (tf.AlbertTokenizer, tf.AlbertConfig),
        "deberta-v2": (tf.DebertaV2Tokenizer, tf.DebertaV2Config),
    }

    def make(family, head=tf.AutoModelForQuestionAnswering):
        tokenizer_class, config_class = families[family]
        tokenizer = tokenizer_class().train_new_from_iterator(SENTENCES * 3, 330, show_progress=False)
        config = config_class(
            vocab_size=len(tokenizer),
            hidden_size=32,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=258,
            initializer_range=0.2,
        )
        torch.manual_seed(0)
        folder = tmp_path_factory.mktemp(family)
        head.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_checkpoint(make_checkpoint):
    return make_checkpoint("roberta")
