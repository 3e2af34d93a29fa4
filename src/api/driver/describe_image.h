#pragma once

#include "contract/image_descriptor.h"
#include "runtime/images.h"

namespace anywarp::driver {

// Checks a texture or surface object's resource, sampling and view, and gives what kernels read.
image::ImageDescriptor describe_image(const runtime::ImageObject& object);

}  // namespace anywarp::driver
