# Builds in a copy of this folder, with nvcc on PATH.
CUDA_PATH ?= $(shell dirname "$$(command -v nvcc)")/..

check: by_nvcc by_host_linker
	./by_nvcc && ./by_host_linker

%/part.o: %/part.cu
	cd $* && nvcc -dc -lineinfo part.cu
main.o: main.cu
	nvcc -rdc=true -MMD -MP -gencode arch=compute_80,code=sm_80 -c $< -o $@
libparts.a: first/part.o second/part.o
	nvcc -lib $^ -o $@
libplugin.so: plugin.cu
	nvcc -rdc=true -shared -Xcompiler -fPIC $< -o $@

by_nvcc: main.o libparts.a libplugin.so
	nvcc main.o -L. -lparts -lplugin -Xlinker -rpath,$(CURDIR) -o $@
by_host_linker: main.o libparts.a libplugin.so
	nvcc -dlink main.o libparts.a -o device_link.o
	$(CXX) device_link.o $^ -L"$(CUDA_PATH)/lib64" -lcudadevrt -lcudart_static -Wl,-rpath,$(CURDIR) -o $@

-include main.d
