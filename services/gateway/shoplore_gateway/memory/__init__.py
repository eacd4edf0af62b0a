"""Operations that take more than one call to a back end, or add to its answer."""
