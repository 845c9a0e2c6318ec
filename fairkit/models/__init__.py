"""Any Hugging Face causal or masked checkpoint behind one interface, `model.LanguageModel`.

Nothing is imported here, because `identity` and `query` must load without torch.
"""
