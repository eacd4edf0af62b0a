"""A fact's life: added, corrected, withdrawn, restored, erased."""
