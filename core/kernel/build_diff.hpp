#pragma once

// Released under this name.
#include "warpfit/build/build_diff.hpp"
