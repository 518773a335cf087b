# llama-cpp-python forces llama.cpp's "common" library on. Python never loads it, and it is
# nearly half of the compile time. A plain variable outranks the cached option.
set(LLAMA_BUILD_COMMON OFF)
