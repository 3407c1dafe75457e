#pragma once

// Released under this name.
#include "warpfit/documents/scenario_file.hpp"
