#pragma once

// Released under this name.
#include "warpfit/read/device_name.hpp"
