"""The experiments of TagPrime (Hsu et al., 2023), on MTOP, CoNLL04 and PHEE."""
