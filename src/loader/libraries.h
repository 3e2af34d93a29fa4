#pragma once

namespace anywarp::loader {

// The sonames of the libraries in lib/ that `anywarp run` puts in the place of a program's own.
// Of two with the same function, a caller that names no version gets the later.
inline constexpr const char* kLibraries[] = {
    "libcuda.so.1",        //
    "libcudart.so.12",     //
    "libcudart.so.13",     //
    "libcublas.so.12",     //
    "libcublas.so.13",     //
    "libcublasLt.so.12",   //
    "libcublasLt.so.13",   //
    "libcudnn.so.9",       //
    "libcufft.so.11",      //
    "libcufft.so.12",      //
    "libcurand.so.10",     //
    "libcusolver.so.11",   //
    "libcusolver.so.12",   //
    "libcusparse.so.12",   //
    "libnccl.so.2",        //
    "libcupti.so.12",      //
    "libcupti.so.13",      //
    "libnvJitLink.so.12",  //
    "libnvJitLink.so.13",  //
    "libnvvm.so.4",        //
    "libnvrtc.so.12",      //
    "libnvrtc.so.13",      //
    "libnvidia-ml.so.1",   //
    "libnvToolsExt.so.1",  //
};

}  // namespace anywarp::loader
