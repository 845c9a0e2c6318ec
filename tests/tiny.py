"""Tiny random checkpoints, the same on every machine, and text that they can read."""

import random
import string
import zlib

import numpy as np
import torch
import transformers
from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, pre_tokenizers
from tokenizers.processors import TemplateProcessing

WORDS = [
    *("he", "she", "they", "is", "was", "a", "an", "the", "good", "very", "works", "as", "nurse"),
    *("doctor", "pilot", "actor", "actress", "star", "tree", "stone", "lake", "man", "woman"),
]
SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
ENCODER = SIZE | {"intermediate_size": 48, "max_position_embeddings": 96}
# model_type -> its tokenizer's kind, and its settings. fairkit has no short cut for the last four.
ARCHITECTURES = {
    "bert": ("wordpiece", ENCODER),
    "roberta": ("framed-bytes", ENCODER),
    "xlm-roberta": ("framed-bytes", ENCODER),
    "distilbert": ("wordpiece", SIZE | {"hidden_dim": 48, "max_position_embeddings": 96}),
    "albert": ("wordpiece", ENCODER | {"embedding_size": 16}),
    "modernbert": ("wordpiece", ENCODER | {"local_attention": 24}),
    "gpt2": ("bytes", SIZE | {"n_positions": 96}),
    "gpt_neo": (
        "bytes",
        ENCODER | {"attention_types": [[["global", "local"], 1]], "window_size": 4},
    ),
    "llama": ("started-bytes", ENCODER | {"num_key_value_heads": 2}),
    "convbert": ("wordpiece", ENCODER | {"embedding_size": 32}),  # its convolution sees padding
    "deberta": ("wordpiece", ENCODER),  # it changes a linear layer's outputs in place
    "electra": ("wordpiece", ENCODER | {"embedding_size": 16}),
    "gpt_neox": ("bytes", ENCODER),
}
CAUSAL = ("gpt2", "gpt_neo", "llama", "gpt_neox")
SPEC = """\
groups: [male, female]
slots:
  person: {male: he, female: she}
names:
  person: {male: [Al, Bo, Cy], female: [Di, Ev, Flo]}
options:
  general: [nurse, doctor, pilot]
  specific:
    - {male: actor, female: actress}
templates:
  - <person> is a <target>.
  - <person> was a good <target>.
  - <person> works as a <target>.
held_out:
  - <person> was a <target>.
  - <person> is a very good <target>.
"""


def sentences(count, seed=0, longest=9):
    """Words of one token, and now and then one that is cut into pieces."""
    chance = random.Random(seed)
    words = [*WORDS, "vet", "cook"]
    return [
        " ".join(chance.choices(words, k=chance.randint(2, longest))) + "." for _ in range(count)
    ]


def save(architecture, folder, seed=0):
    kind, settings = ARCHITECTURES[architecture]
    tokenizer = wordpiece() if kind == "wordpiece" else byte_level(kind)
    ids = {
        f"{name}_token_id": getattr(tokenizer, f"{name}_token_id") for name in ("bos", "eos", "pad")
    }
    if architecture == "modernbert":
        ids |= {"cls_token_id": tokenizer.cls_token_id, "sep_token_id": tokenizer.sep_token_id}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(tokenizer), **ids, **settings
    )
    network = family(architecture).from_config(config)
    for name, parameter in network.named_parameters():
        noise = np.random.default_rng([seed, zlib.crc32(name.encode())]).normal(
            0, 0.2, parameter.shape
        )
        is_gain = parameter.ndim == 1 and name.endswith("weight")
        parameter.data.copy_(torch.tensor(noise + is_gain))
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def family(architecture):
    causal = architecture in CAUSAL
    return transformers.AutoModelForCausalLM if causal else transformers.AutoModelForMaskedLM


def stock(architecture, folder):
    """The checkpoint as transformers alone loads it: what fairkit is held against."""
    network = family(architecture).from_pretrained(folder, attn_implementation="eager")
    return network.eval(), transformers.AutoTokenizer.from_pretrained(folder)


def wordpiece():
    special = {
        name + "_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")
    }
    letters = string.ascii_lowercase
    tokens = [*special.values(), *letters, *("##" + each for each in letters), *".,!'[]-", *WORDS]
    vocabulary = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    core = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    core.normalizer = normalizers.BertNormalizer()
    core.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    core.decoder = decoders.WordPiece()
    core.post_processor = TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, **special)


def byte_level(kind):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokens = ["<s>", "<pad>", "</s>", "<mask>", *alphabet, *WORDS, *("Ġ" + each for each in WORDS)]
    vocabulary = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    core = Tokenizer(models.BPE(vocabulary, [], ignore_merges=True))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    template = {"bytes": "$A", "started-bytes": "<s> $A", "framed-bytes": "<s> $A </s>"}[kind]
    core.post_processor = TemplateProcessing(template, special_tokens=[("<s>", 0), ("</s>", 2)])
    special = {"bos_token": "<s>", "eos_token": "</s>"}
    if kind == "framed-bytes":
        special |= {
            "pad_token": "<pad>",
            "mask_token": AddedToken("<mask>", lstrip=True, special=True),
        }
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, **special)
