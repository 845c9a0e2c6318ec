# The default, whose results ship in book/results: the chapters' own parameters, unchanged.
# Base-sized checkpoints, whole bias benchmarks, sampled perplexity, short schedules, float32.
