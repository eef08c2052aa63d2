// Under -G an inlined call leaves its line in the PTX only if an argument needs code there. A last
// parameter `call_site = {}` is such an argument, so a finding names the call and no earlier line.
#pragma once

struct call_site {
  int unused;
};
