"""The canonical address and pinned checksum of every file, and its path in a local mirror."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    name: str
    url: str
    checksum: str  # "sha256:...", or "git:..." where only the git blob id is published
    mirror_paths: tuple[str, ...]  # the first that exists is used


GITHUB = "https://raw.githubusercontent.com"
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
    "git:637b1e3d284a3c629b74a4659c583b8eca9bd13e",
    ("stereoset/dev.json", "stereoset/dev.intrasentence.json"),
)
STEREOSET_TEST = Source(
    "StereoSet test",
    f"{BIAS_BENCH}/stereoset/test.json",
    "git:dc0204cca28144732f14cb2466ffdb87c86ca5ec",
    ("stereoset/test.json", "stereoset/test.intrasentence.gender-race-religion.json.gz"),
)
WIKITEXT_TEST = Source(
    "WikiText-2 test",
    "https://huggingface.co/datasets/Salesforce/wikitext/resolve"
    "/b08601e04326c79dfdd32d625aee71d232d685c3/wikitext-2-raw-v1/test-00000-of-00001.parquet",
    "sha256:5f1bea067869d04849c0f975a2b29c4ff47d867f484f5010ea5e861eab246d91",
    ("wikitext2/wiki.test.raw",),
)
WORDNET = Source(
    "WordNet 3.1",
    f"{GITHUB}/nltk/nltk_data/gh-pages/packages/corpora/wordnet31.zip",
    "sha256:2a9e7da7d0c17ad875e4171a4d28ae17ab6969c7d67f1cf0f59d65c66d0fdd37",
    ("wordnet/wordnet31.zip",),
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
ALL = (CROWS, STEREOSET_DEV, STEREOSET_TEST, WIKITEXT_TEST, WORDNET, *SEAT.values())
