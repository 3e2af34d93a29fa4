/* cuDNN: the layers of neural networks. */
#ifndef CUDNN_H_
#define CUDNN_H_

#include <stdint.h>

#include "anywarp/cudnn_graph_types.h"
#include "anywarp/cudnn_types.h"
#include "cuda_runtime_api.h"
#include "cudnn_version.h"
#include "library_types.h"

#define CUDNNWINAPI

#ifdef __cplusplus
extern "C" {
#endif

size_t cudnnGetVersion(void);
size_t cudnnGetCudartVersion(void);
const char* cudnnGetErrorString(cudnnStatus_t status);
void cudnnGetLastErrorString(char* message, size_t room);

/* Handles */
cudnnStatus_t cudnnGetProperty(libraryPropertyType property, int* value);
cudnnStatus_t cudnnCreate(cudnnHandle_t* handle);
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle);
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);
cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream);

/* Tensors and filters */
cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t* layout);
cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t layout);
cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t layout, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int n, int c, int h, int w);
cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t layout, cudnnDataType_t type, int n, int c,
                                           int h, int w, int n_stride, int c_stride, int h_stride,
                                           int w_stride);
cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t layout, cudnnDataType_t* type, int* n,
                                         int* c, int* h, int* w, int* n_stride, int* c_stride, int* h_stride,
                                         int* w_stride);
cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t layout, cudnnDataType_t type, int rank,
                                         const int* sizes, const int* strides);
cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t layout, cudnnTensorFormat_t format,
                                           cudnnDataType_t type, int rank, const int* sizes);
cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t layout, int room, cudnnDataType_t* type,
                                         int* rank, int* sizes, int* strides);
cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t layout, size_t* bytes);
cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t* filter);
cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t filter);
cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w);
cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t* type,
                                         cudnnTensorFormat_t* format, int* k, int* c, int* h, int* w);
cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int* sizes);
cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter, int room, cudnnDataType_t* type,
                                         cudnnTensorFormat_t* format, int* rank, int* sizes);
cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t filter, size_t* bytes);

/* Element by element */
cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t x_layout,
                                   const void* x, const void* beta, cudnnTensorDescriptor_t y_layout,
                                   void* y);
cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t x_layout,
                             const void* x, const void* beta, cudnnTensorDescriptor_t y_layout, void* y);
cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_layout, void* y,
                             const void* value);
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_layout, void* y,
                               const void* alpha);
cudnnStatus_t cudnnCreateOpTensorDescriptor(cudnnOpTensorDescriptor_t* operation);
cudnnStatus_t cudnnDestroyOpTensorDescriptor(cudnnOpTensorDescriptor_t operation);
cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation, cudnnOpTensorOp_t op,
                                         cudnnDataType_t compute, cudnnNanPropagation_t nans);
cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t operation, const void* alpha1,
                            cudnnTensorDescriptor_t a_layout, const void* a, const void* alpha2,
                            cudnnTensorDescriptor_t b_layout, const void* b, const void* beta,
                            cudnnTensorDescriptor_t c_layout, void* c);
cudnnStatus_t cudnnCreateActivationDescriptor(cudnnActivationDescriptor_t* activation);
cudnnStatus_t cudnnDestroyActivationDescriptor(cudnnActivationDescriptor_t activation);
cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation, cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t nans, double coefficient);
cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t* mode, cudnnNanPropagation_t* nans,
                                           double* coefficient);
cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation, double beta);
cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation, double* beta);
cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void* alpha, cudnnTensorDescriptor_t x_layout, const void* x,
                                     const void* beta, cudnnTensorDescriptor_t y_layout, void* y);
cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                      const void* alpha, cudnnTensorDescriptor_t y_layout, const void* y,
                                      cudnnTensorDescriptor_t dy_layout, const void* dy,
                                      cudnnTensorDescriptor_t x_layout, const void* x, const void* beta,
                                      cudnnTensorDescriptor_t dx_layout, void* dx);

/* Softmax and pooling */
cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, const void* alpha,
                                  cudnnTensorDescriptor_t x_layout, const void* x, const void* beta,
                                  cudnnTensorDescriptor_t y_layout, void* y);
cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                   cudnnSoftmaxMode_t mode, const void* alpha,
                                   cudnnTensorDescriptor_t y_layout, const void* y,
                                   cudnnTensorDescriptor_t dy_layout, const void* dy, const void* beta,
                                   cudnnTensorDescriptor_t dx_layout, void* dx);
cudnnStatus_t cudnnCreatePoolingDescriptor(cudnnPoolingDescriptor_t* pooling);
cudnnStatus_t cudnnDestroyPoolingDescriptor(cudnnPoolingDescriptor_t pooling);
cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int height, int width, int pad_h,
                                          int pad_w, int stride_h, int stride_w);
cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int rank, const int* window,
                                          const int* pads, const int* strides);
cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t x_layout, int* n, int* c, int* h,
                                                int* w);
cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t x_layout, int rank, int* sizes);
cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void* alpha,
                                  cudnnTensorDescriptor_t x_layout, const void* x, const void* beta,
                                  cudnnTensorDescriptor_t y_layout, void* y);
cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void* alpha,
                                   cudnnTensorDescriptor_t y_layout, const void* y,
                                   cudnnTensorDescriptor_t dy_layout, const void* dy,
                                   cudnnTensorDescriptor_t x_layout, const void* x, const void* beta,
                                   cudnnTensorDescriptor_t dx_layout, void* dx);

/* Batch normalisation */
cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t parameter_layout,
                                            cudnnTensorDescriptor_t x_layout, cudnnBatchNormMode_t mode);
cudnnStatus_t cudnnBatchNormalizationForwardInference(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                                                      const void* alpha, const void* beta,
                                                      cudnnTensorDescriptor_t x_layout, const void* x,
                                                      cudnnTensorDescriptor_t y_layout, void* y,
                                                      cudnnTensorDescriptor_t parameter_layout,
                                                      const void* scale, const void* bias, const void* mean,
                                                      const void* variance, double epsilon);
cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t x_layout, const void* x, cudnnTensorDescriptor_t y_layout, void* y,
    cudnnTensorDescriptor_t parameter_layout, const void* scale, const void* bias, double momentum,
    void* running_mean, void* running_variance, double epsilon, void* saved_mean, void* saved_inverse);
cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void* alpha,
    const void* beta, cudnnTensorDescriptor_t x_layout, const void* x, cudnnTensorDescriptor_t z_layout,
    const void* z, cudnnTensorDescriptor_t y_layout, void* y, cudnnTensorDescriptor_t parameter_layout,
    const void* scale, const void* bias, double momentum, void* running_mean, void* running_variance,
    double epsilon, void* saved_mean, void* saved_inverse, cudnnActivationDescriptor_t activation, void* work,
    size_t work_bytes, void* reserve, size_t reserve_bytes);
cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    const void* parameter_alpha, const void* parameter_beta, cudnnTensorDescriptor_t x_layout, const void* x,
    cudnnTensorDescriptor_t dy_layout, const void* dy, cudnnTensorDescriptor_t dx_layout, void* dx,
    cudnnTensorDescriptor_t parameter_layout, const void* scale, void* dscale, void* dbias, double epsilon,
    const void* saved_mean, const void* saved_inverse);
cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void* alpha,
    const void* beta, const void* parameter_alpha, const void* parameter_beta,
    cudnnTensorDescriptor_t x_layout, const void* x, cudnnTensorDescriptor_t y_layout, const void* y,
    cudnnTensorDescriptor_t dy_layout, const void* dy, cudnnTensorDescriptor_t dz_layout, void* dz,
    cudnnTensorDescriptor_t dx_layout, void* dx, cudnnTensorDescriptor_t parameter_layout, const void* scale,
    const void* bias, void* dscale, void* dbias, double epsilon, const void* saved_mean,
    const void* saved_inverse, cudnnActivationDescriptor_t activation, void* work, size_t work_bytes,
    void* reserve, size_t reserve_bytes);
cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, cudnnTensorDescriptor_t x,
    cudnnTensorDescriptor_t z, cudnnTensorDescriptor_t y, cudnnTensorDescriptor_t parameters,
    cudnnActivationDescriptor_t activation, size_t* bytes);
cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, cudnnTensorDescriptor_t x,
    cudnnTensorDescriptor_t y, cudnnTensorDescriptor_t dy, cudnnTensorDescriptor_t dz,
    cudnnTensorDescriptor_t dx, cudnnTensorDescriptor_t parameters, cudnnActivationDescriptor_t activation,
    size_t* bytes);
cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(cudnnHandle_t handle,
                                                                   cudnnBatchNormMode_t mode,
                                                                   cudnnBatchNormOps_t ops,
                                                                   cudnnActivationDescriptor_t activation,
                                                                   cudnnTensorDescriptor_t x, size_t* bytes);

/* Dropout */
cudnnStatus_t cudnnCreateDropoutDescriptor(cudnnDropoutDescriptor_t* dropout);
cudnnStatus_t cudnnDestroyDropoutDescriptor(cudnnDropoutDescriptor_t dropout);
cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t* bytes);
cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t x_layout, size_t* bytes);
cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle, float rate,
                                        void* states, size_t bytes, unsigned long long seed);
cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                            float rate, void* states, size_t bytes, unsigned long long seed);
cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle, float* rate,
                                        void** states, unsigned long long* seed);
cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  cudnnTensorDescriptor_t x_layout, const void* x,
                                  cudnnTensorDescriptor_t y_layout, void* y, void* reserve,
                                  size_t reserve_bytes);
cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   cudnnTensorDescriptor_t dy_layout, const void* dy,
                                   cudnnTensorDescriptor_t dx_layout, void* dx, void* reserve,
                                   size_t reserve_bytes);

/* The spatial transformer */
cudnnStatus_t cudnnCreateSpatialTransformerDescriptor(cudnnSpatialTransformerDescriptor_t* transformer);
cudnnStatus_t cudnnDestroySpatialTransformerDescriptor(cudnnSpatialTransformerDescriptor_t transformer);
cudnnStatus_t cudnnSetSpatialTransformerNdDescriptor(cudnnSpatialTransformerDescriptor_t transformer,
                                                     cudnnSamplerType_t sampler, cudnnDataType_t type,
                                                     int rank, const int* sizes);
cudnnStatus_t cudnnSpatialTfGridGeneratorForward(cudnnHandle_t handle,
                                                 cudnnSpatialTransformerDescriptor_t transformer,
                                                 const void* theta, void* grid);
cudnnStatus_t cudnnSpatialTfGridGeneratorBackward(cudnnHandle_t handle,
                                                  cudnnSpatialTransformerDescriptor_t transformer,
                                                  const void* dgrid, void* dtheta);
cudnnStatus_t cudnnSpatialTfSamplerForward(cudnnHandle_t handle,
                                           cudnnSpatialTransformerDescriptor_t transformer, const void* alpha,
                                           cudnnTensorDescriptor_t x_layout, const void* x, const void* grid,
                                           const void* beta, cudnnTensorDescriptor_t y_layout, void* y);
cudnnStatus_t cudnnSpatialTfSamplerBackward(
    cudnnHandle_t handle, cudnnSpatialTransformerDescriptor_t transformer, const void* alpha,
    cudnnTensorDescriptor_t x_layout, const void* x, const void* beta, cudnnTensorDescriptor_t dx_layout,
    void* dx, const void* grid_alpha, cudnnTensorDescriptor_t dy_layout, const void* dy, const void* grid,
    const void* grid_beta, void* dgrid);

/* Convolution */
cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t* convolution);
cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t convolution);
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution, cudnnMathType_t type);
cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convolution, cudnnMathType_t* type);
cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups);
cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int* groups);
cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int pad_h, int pad_w,
                                              int stride_h, int stride_w, int dilation_h, int dilation_w,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t compute);
cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
                                              const int* pads, const int* strides, const int* dilations,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t compute);
cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int room, int* rank,
                                              int* pads, int* strides, int* dilations,
                                              cudnnConvolutionMode_t* mode, cudnnDataType_t* compute);
cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t x_layout,
                                                    cudnnFilterDescriptor_t filter, int* n, int* c, int* h,
                                                    int* w);
cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t x_layout,
                                                    cudnnFilterDescriptor_t filter, int rank, int* sizes);
cudnnStatus_t cudnnGetConvolutionForwardAlgorithmMaxCount(cudnnHandle_t handle, int* count);
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout,
                                                     cudnnFilterDescriptor_t w_layout,
                                                     cudnnConvolutionDescriptor_t convolution,
                                                     cudnnTensorDescriptor_t y_layout, int room, int* count,
                                                     cudnnConvolutionFwdAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout,
                                                   cudnnFilterDescriptor_t w_layout,
                                                   cudnnConvolutionDescriptor_t convolution,
                                                   cudnnTensorDescriptor_t y_layout, int room, int* count,
                                                   cudnnConvolutionFwdAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithmEx(cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout,
                                                     const void* x, cudnnFilterDescriptor_t w_layout,
                                                     const void* w, cudnnConvolutionDescriptor_t convolution,
                                                     cudnnTensorDescriptor_t y_layout, void* y, int room,
                                                     int* count, cudnnConvolutionFwdAlgoPerf_t* results,
                                                     void* work, size_t work_bytes);
cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout,
                                                      cudnnFilterDescriptor_t w_layout,
                                                      cudnnConvolutionDescriptor_t convolution,
                                                      cudnnTensorDescriptor_t y_layout,
                                                      cudnnConvolutionFwdAlgo_t algorithm, size_t* bytes);
cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha,
                                      cudnnTensorDescriptor_t x_layout, const void* x,
                                      cudnnFilterDescriptor_t w_layout, const void* w,
                                      cudnnConvolutionDescriptor_t convolution,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* work, size_t work_bytes,
                                      const void* beta, cudnnTensorDescriptor_t y_layout, void* y);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnnHandle_t handle, int* count);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(
    cudnnHandle_t handle, cudnnFilterDescriptor_t w_layout, cudnnTensorDescriptor_t dy_layout,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dx_layout, int room, int* count,
    cudnnConvolutionBwdDataAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithm(
    cudnnHandle_t handle, cudnnFilterDescriptor_t w_layout, cudnnTensorDescriptor_t dy_layout,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dx_layout, int room, int* count,
    cudnnConvolutionBwdDataAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithmEx(
    cudnnHandle_t handle, cudnnFilterDescriptor_t w_layout, const void* w, cudnnTensorDescriptor_t dy_layout,
    const void* dy, cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dx_layout, void* dx,
    int room, int* count, cudnnConvolutionBwdDataAlgoPerf_t* results, void* work, size_t work_bytes);
cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t handle, cudnnFilterDescriptor_t w_layout, cudnnTensorDescriptor_t dy_layout,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dx_layout,
    cudnnConvolutionBwdDataAlgo_t algorithm, size_t* bytes);
cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha,
                                           cudnnFilterDescriptor_t w_layout, const void* w,
                                           cudnnTensorDescriptor_t dy_layout, const void* dy,
                                           cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void* work,
                                           size_t work_bytes, const void* beta,
                                           cudnnTensorDescriptor_t dx_layout, void* dx);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnnHandle_t handle, int* count);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout, cudnnTensorDescriptor_t dy_layout,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dw_layout, int room, int* count,
    cudnnConvolutionBwdFilterAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout, cudnnTensorDescriptor_t dy_layout,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dw_layout, int room, int* count,
    cudnnConvolutionBwdFilterAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout, const void* x, cudnnTensorDescriptor_t dy_layout,
    const void* dy, cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dw_layout, void* dw,
    int room, int* count, cudnnConvolutionBwdFilterAlgoPerf_t* results, void* work, size_t work_bytes);
cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout, cudnnTensorDescriptor_t dy_layout,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dw_layout,
    cudnnConvolutionBwdFilterAlgo_t algorithm, size_t* bytes);
cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha,
                                             cudnnTensorDescriptor_t x_layout, const void* x,
                                             cudnnTensorDescriptor_t dy_layout, const void* dy,
                                             cudnnConvolutionDescriptor_t convolution,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, void* work,
                                             size_t work_bytes, const void* beta,
                                             cudnnFilterDescriptor_t dw_layout, void* dw);
cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void* alpha1, cudnnTensorDescriptor_t x_layout, const void* x,
    cudnnFilterDescriptor_t w_layout, const void* w, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionFwdAlgo_t algorithm, void* work, size_t work_bytes, const void* alpha2,
    cudnnTensorDescriptor_t z_layout, const void* z, cudnnTensorDescriptor_t bias_layout, const void* bias,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t y_layout, void* y);
cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha,
                                           cudnnTensorDescriptor_t dy_layout, const void* dy,
                                           const void* beta, cudnnTensorDescriptor_t db_layout, void* db);

/* Recurrent networks */
cudnnStatus_t cudnnCreateRNNDescriptor(cudnnRNNDescriptor_t* rnn);
cudnnStatus_t cudnnDestroyRNNDescriptor(cudnnRNNDescriptor_t rnn);
cudnnStatus_t cudnnCreateRNNDataDescriptor(cudnnRNNDataDescriptor_t* sequences);
cudnnStatus_t cudnnDestroyRNNDataDescriptor(cudnnRNNDataDescriptor_t sequences);
cudnnStatus_t cudnnSetRNNDescriptor_v8(cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t algorithm,
                                       cudnnRNNMode_t cell, cudnnRNNBiasMode_t biases,
                                       cudnnDirectionMode_t directions, cudnnRNNInputMode_t input_mode,
                                       cudnnDataType_t type, cudnnDataType_t compute, cudnnMathType_t math,
                                       int32_t inputs, int32_t hidden, int32_t projected, int32_t layers,
                                       cudnnDropoutDescriptor_t dropout, uint32_t flags);
cudnnStatus_t cudnnSetRNNDataDescriptor(cudnnRNNDataDescriptor_t sequences, cudnnDataType_t type,
                                        cudnnRNNDataLayout_t layout, int steps, int batch, int width,
                                        const int* lengths, void* fill);
cudnnStatus_t cudnnGetRNNWeightSpaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, size_t* bytes);
cudnnStatus_t cudnnGetRNNTempSpaceSizes(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                        cudnnForwardMode_t mode, cudnnRNNDataDescriptor_t x_layout,
                                        size_t* work_bytes, size_t* reserve_bytes);
cudnnStatus_t cudnnGetRNNWeightParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int32_t layer,
                                      size_t weight_bytes, const void* weights, int32_t part,
                                      cudnnTensorDescriptor_t matrix_layout, void** matrix,
                                      cudnnTensorDescriptor_t bias_layout, void** bias);
cudnnStatus_t cudnnRNNForward(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, cudnnForwardMode_t mode,
                              const int32_t* lengths, cudnnRNNDataDescriptor_t x_layout, const void* x,
                              cudnnRNNDataDescriptor_t y_layout, void* y, cudnnTensorDescriptor_t h_layout,
                              const void* hx, void* hy, cudnnTensorDescriptor_t c_layout, const void* cx,
                              void* cy, size_t weight_bytes, const void* weights, size_t work_bytes,
                              void* work, size_t reserve_bytes, void* reserve);
cudnnStatus_t cudnnRNNBackwardData_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, const int32_t* lengths,
                                      cudnnRNNDataDescriptor_t y_layout, const void* y, const void* dy,
                                      cudnnRNNDataDescriptor_t x_layout, void* dx,
                                      cudnnTensorDescriptor_t h_layout, const void* hx, const void* dhy,
                                      void* dhx, cudnnTensorDescriptor_t c_layout, const void* cx,
                                      const void* dcy, void* dcx, size_t weight_bytes, const void* weights,
                                      size_t work_bytes, void* work, size_t reserve_bytes, void* reserve);
cudnnStatus_t cudnnRNNBackwardWeights_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                         cudnnWgradMode_t mode, const int32_t* lengths,
                                         cudnnRNNDataDescriptor_t x_layout, const void* x,
                                         cudnnTensorDescriptor_t h_layout, const void* hx,
                                         cudnnRNNDataDescriptor_t y_layout, const void* y,
                                         size_t weight_bytes, void* dweights, size_t work_bytes, void* work,
                                         size_t reserve_bytes, void* reserve);

/* CTC loss */
cudnnStatus_t cudnnCreateCTCLossDescriptor(cudnnCTCLossDescriptor_t* ctc);
cudnnStatus_t cudnnDestroyCTCLossDescriptor(cudnnCTCLossDescriptor_t ctc);
cudnnStatus_t cudnnSetCTCLossDescriptor(cudnnCTCLossDescriptor_t ctc, cudnnDataType_t type);
cudnnStatus_t cudnnSetCTCLossDescriptorEx(cudnnCTCLossDescriptor_t ctc, cudnnDataType_t type,
                                          cudnnLossNormalizationMode_t normalisation,
                                          cudnnNanPropagation_t gradient_mode);
cudnnStatus_t cudnnSetCTCLossDescriptor_v8(cudnnCTCLossDescriptor_t ctc, cudnnDataType_t type,
                                           cudnnLossNormalizationMode_t normalisation,
                                           cudnnNanPropagation_t gradient_mode, int longest_label);
cudnnStatus_t cudnnSetCTCLossDescriptor_v9(cudnnCTCLossDescriptor_t ctc, cudnnDataType_t type,
                                           cudnnLossNormalizationMode_t normalisation,
                                           cudnnCTCGradMode_t gradient_mode, int longest_label);
cudnnStatus_t cudnnGetCTCLossWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout,
                                           cudnnTensorDescriptor_t gradient_layout, const int* labels,
                                           const int* label_lengths, const int* input_lengths,
                                           cudnnCTCLossAlgo_t algorithm, cudnnCTCLossDescriptor_t ctc,
                                           size_t* bytes);
cudnnStatus_t cudnnGetCTCLossWorkspaceSize_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algorithm,
                                              cudnnCTCLossDescriptor_t ctc, cudnnTensorDescriptor_t x_layout,
                                              cudnnTensorDescriptor_t gradient_layout, size_t* bytes);
cudnnStatus_t cudnnCTCLoss(cudnnHandle_t handle, cudnnTensorDescriptor_t x_layout, const void* x,
                           const int* labels, const int* label_lengths, const int* input_lengths, void* costs,
                           cudnnTensorDescriptor_t gradient_layout, void* gradient,
                           cudnnCTCLossAlgo_t algorithm, cudnnCTCLossDescriptor_t ctc, void* work,
                           size_t work_bytes);
cudnnStatus_t cudnnCTCLoss_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algorithm,
                              cudnnCTCLossDescriptor_t ctc, cudnnTensorDescriptor_t x_layout, const void* x,
                              const int* labels, const int* label_lengths, const int* input_lengths,
                              void* costs, cudnnTensorDescriptor_t gradient_layout, void* gradient,
                              size_t work_bytes, void* work);

/* The graph API */
cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t type,
                                           cudnnBackendDescriptor_t* descriptor);
cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor);
cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor);
cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t count, const void* values);
cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t room, int64_t* count,
                                       void* values);
cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan,
                                  cudnnBackendDescriptor_t variant_pack);

#ifdef __cplusplus
}
#endif

#endif
