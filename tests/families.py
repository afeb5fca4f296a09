"""Tiny, randomly initialised classifiers of each family, saved with the files that the hub has."""

import io
import json

import sentencepiece
import torch
import transformers as hf
from tokenizers import ByteLevelBPETokenizer

from core.workspace.files import ASSETS

TEXT = (ASSETS / "calibration.txt").read_text("utf-8").splitlines()
LETTERS = [chr(code) for code in range(33, 127)]
POSITIONS = 160
SIZES = {
    "hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32,
    "max_position_embeddings": POSITIONS,
}  # fmt: skip
ROBERTA = SIZES | {"max_position_embeddings": POSITIONS + 2, "type_vocab_size": 1}
DEBERTA = SIZES | {
    "relative_attention": True, "pos_att_type": ["c2p", "p2c"], "position_biased_input": False,
    "pooler_hidden_size": 16, "type_vocab_size": 0,
}  # fmt: skip


def word_pieces(folder):
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*special, *LETTERS, *(f"##{letter}" for letter in LETTERS), "you", "all", "hate"]
    (folder / "vocab.txt").write_text("\n".join(pieces))


def byte_pairs(*special):
    def write(folder):
        tokenizer = ByteLevelBPETokenizer()
        tokenizer.train_from_iterator(TEXT, 500, show_progress=False, special_tokens=list(special))
        tokenizer.save_model(str(folder))

    return write


def tweet_pairs(folder):
    pieces = [*LETTERS, *(f"{letter}@@" for letter in LETTERS), "yo@@", "you", "@USER"]
    (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces))
    (folder / "bpe.codes").write_text("y o 2\nyo u</w> 1\n")


def sentence_pieces(file, **special):
    def write(folder):
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TEXT), model_writer=model, vocab_size=200, minloglevel=2,
            hard_vocab_limit=False, num_threads=1, **special,
        )  # fmt: skip
        (folder / file).write_bytes(model.getvalue())

    return write


ROBERTA_PAIRS = byte_pairs("<s>", "<pad>", "</s>", "<unk>", "<mask>")
# The model's type, its tokenizer's class, what writes that one's files, and the configuration
# fmt: off
FAMILIES = {
    "bert": ("bert", "Bert", word_pieces, SIZES),
    "electra": ("electra", "Bert", word_pieces, SIZES | {"embedding_size": 8}),
    "roberta": ("roberta", "Roberta", ROBERTA_PAIRS, ROBERTA),
    "bertweet": ("roberta", "Bertweet", tweet_pairs, ROBERTA),
    "gpt2": ("gpt2", "GPT2", byte_pairs("<|endoftext|>"),
        {"n_embd": 16, "n_layer": 3, "n_head": 2, "n_positions": POSITIONS}),
    "qwen2": ("qwen2", "Qwen2", byte_pairs("<|endoftext|>"),
        SIZES | {"num_key_value_heads": 1, "pad_token_id": 0}),
    "bart": ("bart", "Roberta", ROBERTA_PAIRS,
        {"d_model": 16, "encoder_layers": 3, "decoder_layers": 1, "encoder_attention_heads": 2,
         "decoder_attention_heads": 2, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32,
         "max_position_embeddings": POSITIONS, "init_std": 0.4}),
    "deberta": ("deberta", "Deberta", byte_pairs("[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]"),
        DEBERTA),
    "deberta-v2": ("deberta-v2", "DebertaV2", sentence_pieces("spm.model",
        pad_id=0, bos_id=1, eos_id=2, unk_id=3, pad_piece="[PAD]", bos_piece="[CLS]",
        eos_piece="[SEP]", unk_piece="[UNK]"),
        DEBERTA | {"position_buckets": 32, "share_att_key": True, "norm_rel_ebd": "layer_norm"}),
    "xlnet": ("xlnet", "XLNet", sentence_pieces("spiece.model",
        control_symbols=["<cls>", "<sep>", "<pad>", "<mask>", "<eod>"]),
        {"d_model": 16, "n_layer": 3, "n_head": 2, "d_inner": 32}),
}
# fmt: on


def save_classifier(family, folder, seed=0, **saving):
    """Its weights are large enough for each token to move the score."""
    model_type, tokenizer, write_vocabulary, settings = FAMILIES[family]
    folder.mkdir(parents=True, exist_ok=True)
    write_vocabulary(folder)
    (folder / "tokenizer_config.json").write_text(
        json.dumps({"tokenizer_class": f"{tokenizer}Tokenizer"})
    )
    config = hf.AutoConfig.for_model(
        model_type,
        vocab_size=520,
        initializer_range=0.4,
        id2label={0: "neither", 1: "hate"},
        **settings,
    )
    torch.manual_seed(seed)
    hf.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder, **saving)
    return folder
