from thinc.api import use_ops

# Decorates a function that builds layers. Ours run on NumPy and numba, so they must not take the
# GPU's ops from `spacy.prefer_gpu()`.
on_cpu = use_ops("cpu")
