"""One file per way of looking into a model: model -> table. None imports torch until it looks."""

from fairkit.probes.bias_categories import BiasCategories
from fairkit.probes.inspection import Inspection
from fairkit.probes.nearest_words import NearestWords
from fairkit.probes.next_words import NextWords
from fairkit.probes.option_probabilities import OptionProbabilities
from fairkit.probes.overlap import Overlap
from fairkit.probes.relation_sentences import RelationSentences
from fairkit.probes.size import Size
from fairkit.probes.top_words import TopWords

PROBES: dict[str, type[Inspection]] = {
    "top-words": TopWords,
    "nearest-words": NearestWords,
    "option-probabilities": OptionProbabilities,
    "next-words": NextWords,
    "size": Size,
    "relation-sentences": RelationSentences,
    "bias-categories": BiasCategories,
    "overlap": Overlap,
}
