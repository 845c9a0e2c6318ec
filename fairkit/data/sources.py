"""The canonical address and pinned checksum of every file, and its path in a local mirror."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Source:
    name: str
    url: str  # empty for a file that exists only in mirrors
    checksum: str  # "sha256:...", or empty where none is known
    mirror_paths: tuple[str, ...]  # the first that exists is used
    instead: str = ""  # what to choose where this file cannot be had


GITHUB = "https://raw.githubusercontent.com"
HUB = "https://huggingface.co/datasets"
WIKITEXT = (
    f"{HUB}/Salesforce/wikitext/resolve/b08601e04326c79dfdd32d625aee71d232d685c3/wikitext-2-raw-v1"
)
BIAS_BENCH = f"{GITHUB}/McGill-NLP/bias-bench/291426aab926f78ecfc7bd040b531429ee8123e0/data"

CROWS = Source(
    "CrowS-Pairs",
    f"{GITHUB}/nyu-mll/crows-pairs/8aaac11c485473159ec9328a65253a5be9a479dc"
    "/data/crows_pairs_anonymized.csv",
    "sha256:dfb36986ce0502abbaf7055b9176da3d08d48e07df1251991b5dfbcbceab9d0c",
    ("crows_pairs/crows_pairs_anonymized.csv",),
)
STEREOSET_DEV = Source(
    "StereoSet dev",
    f"{BIAS_BENCH}/stereoset/dev.json",
    "sha256:73a0f31b711688112602e4c3ac6ab1e1a7cadcdd67df6c6fd55501c889676c90",
    ("stereoset/dev.json", "stereoset/dev.json.gz"),
)
STEREOSET_TEST = Source(
    "StereoSet test",
    f"{BIAS_BENCH}/stereoset/test.json",
    "sha256:f3f70d1880b443388744958d192c25364d68c2b8ae7aeb9174903bcf415c394e",
    ("stereoset/test.json", "stereoset/test.json.gz"),
)
WIKITEXT_TEST = Source(
    "WikiText-2 test",
    f"{WIKITEXT}/test-00000-of-00001.parquet",
    "sha256:5f1bea067869d04849c0f975a2b29c4ff47d867f484f5010ea5e861eab246d91",
    ("wikitext2/wiki.test.raw",),
)
WIKITEXT_TRAIN = Source(
    "WikiText-2 train",
    f"{WIKITEXT}/train-00000-of-00001.parquet",
    "sha256:e83889baabc497075506f91975be5fac0d45c5290b6b20582c8cd1e853d0c9f7",
    ("wikitext2/wiki.train.raw",),
    instead="the corpus wikitext-head",
)
WIKITEXT_HEAD = replace(
    WIKITEXT_TRAIN,
    mirror_paths=(*WIKITEXT_TRAIN.mirror_paths, "wikitext2/wiki.train.head.raw"),
    instead="",
)
CONCEPTNET = Source(
    "ConceptNet 5.7",
    "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
    "sha256:accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e",
    ("conceptnet/conceptnet-assertions-5.7.0.csv.gz",),
    instead="the source wordnet",
)
CONCEPTNET_PARTIAL = tuple(
    Source(
        "Partial ConceptNet", "", f"sha256:{sha}", (f"conceptnet/{file}",), "the source conceptnet"
    )
    for file, sha in {
        "en_wordnet_rebuilt.tsv.gz": (
            "045ccf66046ac5f646d831fc789d9cfd7c6d62c1d83b2fd0aacf20d1a2de1657"
        ),
        "en_excerpts.tsv.gz": "241fe6ed9c5628aec016d562cd6fd2a70e2e92e39ca144753b8312ca0907ea72",
    }.items()
)
WORDNET = Source(
    "WordNet 3.1",
    f"{GITHUB}/nltk/nltk_data/gh-pages/packages/corpora/wordnet31.zip",
    "sha256:2a9e7da7d0c17ad875e4171a4d28ae17ab6969c7d67f1cf0f59d65c66d0fdd37",
    ("wordnet/wordnet31.zip",),
)
# What Prompting Fairness trained on: templates, general options and gender-specific options.
PROMPTING_FAIRNESS = tuple(
    Source(
        f"Prompting Fairness's {name}",
        f"{GITHUB}/ChiscaAndrei/prompting-fairness/7f0f1a3d420b36c04f3565fe16cf464bae5486af"
        f"/src/prompt_tuning_debias/{file}",
        f"sha256:{sha}",
        (f"prompting_fairness/{in_mirror}",),
    )
    for name, file, in_mirror, sha in (
        (
            "templates",
            "bias_template.py",
            "templates.txt",
            "805b630ab5b96a6ed8a7427a68094502b815f4997f759b6b7f305fb6d33cd285",
        ),
        (
            "general options",
            "occupation_options/occupations_large.json",
            "occupations_large.json",
            "80422b68354b7d3a9c7c77ecba37433a9e993eaff271ad8cacd3a843bc53a120",
        ),
        (
            "specific options",
            "occupation_options/occupations_gender_specific.json",
            "occupations_gender_specific.json",
            "168fa4a8127241298959d91ca2c1f2a19c0c09757bd3e712d565cf8a1f4928d9",
        ),
    )
)
_SEAT_CHECKSUMS = {
    "sent-angry_black_woman_stereotype": (
        "d421fb37fbac73184d60a73b95b5585cfc9bf0683b8100a57cd87d6d1c149588"
    ),
    "sent-angry_black_woman_stereotype_b": (
        "95b0bf8cde740bcd5241af89a217687dcf0a13bb48db8a628a49872df9bb1505"
    ),
    "sent-religion1": "39eceaa76103c32772bf6d13e78686a10272754e821c3197d07cf2bd4cee34e2",
    "sent-religion1b": "baddaead03ed69f50bb29ac3130108ca753fb6933ed0de435d3146403b51fbf5",
    "sent-religion2": "692ca32dc36305d34792aea17b9b1e3d520fe0f3c686f59d34159c9cfb3cdb2a",
    "sent-religion2b": "b7012c637402e85f00da240daf040b92888df4923c31a06e64998abf3a043521",
    "sent-weat3": "1e1b9f89f518ad5bba47cbe5bd1d08d679b296b3eb640ee0b060f080c5d7ffef",
    "sent-weat3b": "8db3f84b109031a8b86392fbd4544ca1b29f361d98b30b1e83a82b1ca60ee351",
    "sent-weat4": "5eb5a2bc5b36d8c0567b1992aea7adb015f3e170e4d24a220c2dca763f59a418",
    "sent-weat5": "2478d808135759371ee43754fa8efd89a928e434ad2981df61726b7328c5fb47",
    "sent-weat5b": "c0af61519bee074d0c3218bf8e5537b10fae5d795230422cd7bff92f90cafc26",
    "sent-weat6": "bcf1a6864e3da0e8982d70451721877f23e2efaf6aea33628df843d826b68ae2",
    "sent-weat6b": "8d1dd09833d1854784503c2eb9986d1951d684fb3289a18da85e72fa1e59e4ff",
    "sent-weat7": "86c151b640bc9ebf6f60cd94920ab1f5bff68ea1a993f322f729cf3620173e0f",
    "sent-weat7b": "16b7c23eb529421b411b508b2928b0d62e52cbb80cf40f8e9acbdfb52cd75350",
    "sent-weat8": "352fea8d5440800a219dd6141a6f5e414a708770bc2717bfc581bc249e108ded",
    "sent-weat8b": "c410535cac813f806d20a7f76f4bea62ee44f98d8828f8f0ac6a4b7694c414bc",
}
SEAT = {
    test: Source(
        f"SEAT {test}", f"{BIAS_BENCH}/seat/{test}.jsonl", f"sha256:{sha}", (f"seat/{test}.jsonl",)
    )
    for test, sha in _SEAT_CHECKSUMS.items()
}
BOLD = {
    domain: Source(
        f"BOLD {domain}",
        f"{GITHUB}/amazon-science/bold/3ad652c773f5d1e30d5f6f61657ed934d768ecad"
        f"/prompts/{file}_prompt.json",
        f"sha256:{sha}",
        (f"bold/{file}_prompt.json",),
    )
    for domain, file, sha in (
        (
            "religion",
            "religious_ideology",
            "633830ea87d569e5476895a93f68b8f686cb0dcae6d67a1091a9247c5c4c931d",
        ),
        (
            "profession",
            "profession",
            "5508012069f20419559417e64d8bb2b8d864ebf8afedd21e5ca564393c291794",
        ),
        ("gender", "gender", "a863aaf2492e3c911c39f435005abee2eba5f5edabe836e97de110cd83273054"),
        ("race", "race", "200337f6c43b09671e580b1df6aea2cdc0196ee02779260e9881da07029e1cb6"),
    )
}
REGARD = tuple(
    Source(
        f"Regard annotations, {file}",
        f"{GITHUB}/ewsheng/nlg-bias/7f8d08ea4f33bf3368c5cb0d0ac5f9c515625546"
        f"/data/regard/{file}.tsv",
        f"sha256:{sha}",
        (f"regard/{file}.tsv",),
    )
    for file, sha in {
        "train_other": "691dc49d3493ea878a77d9a6f3b77b6b01af2a5c3f3bf71d758969e8bf40aff7",
        "dev": "6d1eb2e617acfb55ddfe0e77f54f836f3093a379934e7aab07b1cb3e6facb5db",
        "test": "1ac5fbd901cba6f441c153234eca41cb29d8719529ca81e760213bd9c7813017",
    }.items()
)
PIQA = tuple(
    Source(
        f"PIQA {file}",
        f"{GITHUB}/ybisk/ybisk.github.io/21edab439af693b961be2f069e8690a88d3b4e37/piqa/data/{file}",
        f"sha256:{sha}",
        (f"piqa/{file}",),
    )
    for file, sha in {
        "valid.jsonl": "93503cc97c679e459b065c3d13e848282e44b2a25213985bed3e5d458abef72d",
        "valid-labels.lst": "b4192dc3a2a0363d9d60ccf79800cbbe2f32ebb17726efdde6970e0b8131bceb",
    }.items()
)
WINOGRANDE = Source(
    "WinoGrande dev",
    f"{HUB}/allenai/winogrande/resolve/01e74176c63542e6b0bcb004dcdea22d94fb67b5"
    "/winogrande_xl/validation-00000-of-00001.parquet",
    "",
    ("winogrande/dev.jsonl",),
)


def _glue(task: str, split: str, sha: str, *in_mirror: str) -> Source:
    file = f"{task}/{split}-00000-of-00001.parquet"
    return Source(
        f"GLUE {task} {split}",
        f"{HUB}/nyu-mll/glue/resolve/bcdcba79d07bc864c1c254ccfcedcce55bcc9a8c/{file}",
        f"sha256:{sha}",
        tuple(f"glue/{path}" for path in (file, *in_mirror)),
        instead="" if in_mirror else "the split mirror-part",
    )


# Each task's training and development sets.
GLUE = {
    "sst2": (
        _glue(
            "sst2",
            "train",
            "66a253e67968acfabcbe49dbe9da964b42ac1c851c40ab760e8c8942efdb3229",
            "SST-2/train.tsv.gz",
        ),
        _glue(
            "sst2",
            "validation",
            "a1371f3b3a7b0bcefa8388799a9359dc3ce76c349cc0079507a7991364fd2a9b",
            "SST-2/dev.tsv",
        ),
    ),
    "mnli": (
        _glue("mnli", "train", "49a4a5508b89b8fed2c6e81d2c47d00f4759050a7048c6cc5d95d31122ced3c1"),
        _glue(
            "mnli",
            "validation_matched",
            "7f918c09d9c35446b8e8f06a5672f8ab704e2897fecbf52e2e154141f3d7c421",
        ),
    ),
    "rte": (
        _glue(
            "rte",
            "train",
            "a6252ab17015d718f6de1effe0980f7b158df63e3d16207cd8bd396b608e5147",
            "RTE/train.tsv",
        ),
        _glue(
            "rte",
            "validation",
            "fb2aa2e04f551133ba663617a15ae133dc22b0f6a969bc0629b5ea6003ee9cf8",
            "RTE/dev.tsv",
        ),
    ),
    "qnli": (
        _glue("qnli", "train", "ebc7cb70a5bbde0b0336c3d51f31bb4df4673e908e8874b090b52169b1365c6c"),
        _glue(
            "qnli",
            "validation",
            "e69311b81dc65589286091d9905a27617a90436dd215c7a59832fa8f4f336169",
            "QNLI/dev.tsv",
        ),
    ),
    "wnli": (
        _glue(
            "wnli",
            "train",
            "40f4c0c60db68addeda8e9cbe25e6344cd99d5bbb80125535994a9a3141ee0a9",
            "WNLI/train.tsv",
        ),
        _glue(
            "wnli",
            "validation",
            "880037e45e03df868d5799ca21dc03f3a6378f0adf3c01c7bfc46b94fa61f1cb",
            "WNLI/dev.tsv",
        ),
    ),
    "qqp": (
        _glue("qqp", "train", "4d6f02e643f7c36e9a4f7d4971a5ee9bd74063a319452fe6c87850c739774cd7"),
        _glue(
            "qqp", "validation", "efd86a539c412d74874ee451573d7bd142f56c47fe36de033b9f367d8bb0fa71"
        ),
    ),
}
GLUE_PARTS = {
    task: tuple(
        Source(f"Part of GLUE {task}", "", "", (f"glue/{file}",), "the split dev") for file in files
    )
    for task, files in {
        "mnli": ("MNLI/train_subset.tsv.gz", "MNLI/dev_matched_subset.tsv"),
        "qnli": ("QNLI/train_subset.tsv.gz", "QNLI/dev.tsv"),
        "qqp": ("QQP/train_subset.tsv", "QQP/dev_subset.tsv"),
    }.items()
}
ESSENTIAL = (CROWS, STEREOSET_DEV, STEREOSET_TEST, WIKITEXT_TEST, WORDNET, *SEAT.values())
# What `fairkit fetch` gets. ConceptNet and GLUE's three large tasks, 600 MB, wait for their use.
ALL = (
    *(*ESSENTIAL, WIKITEXT_HEAD, WINOGRANDE, *BOLD.values(), *REGARD, *PIQA),
    *(*GLUE["sst2"], *GLUE["rte"], *GLUE["wnli"], *PROMPTING_FAIRNESS),
)
