"""CUDA Fortran on a GPU. It is here, above both models, since its loops go the way of OpenACC's."""
