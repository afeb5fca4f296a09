"""The usual settings of debiasing."""

K, STRENGTH = 3, 0.2
PROTOCOLS = {"default": False, "paper": True}
