#pragma once

// Released under this name.
#include "warpfit/read/open_file.hpp"
