// The text of a search's verdict.
#pragma once

#include "model/explore/search_state.h"

// Says what the search has covered, or how to repeat its finding.
[[nodiscard]] char *search_summarize(const Search *search);
