#pragma once

// Released under this name.
#include "warpfit/report/table.hpp"
