#pragma once

// Released under this name.
#include "warpfit/read/batch.hpp"
