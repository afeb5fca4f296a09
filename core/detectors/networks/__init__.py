"""The one definition of each network, in torch: for training, gradients, a GPU and compiling."""

import os

# oneDNN keeps a kernel for each shape of batch, and its usual 1,024 take 700 MB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "128")
