// How a kernel tells the launcher of a failed check or an endless wait. Shared by host and device.
//
// The mailbox lies in host memory, so a report survives a fault or a kill. printf is not used: a
// call to it makes ptxas ignore setmaxnreg and serialise wgmma, which changes what is under test.
#pragma once

enum { GPUSEM_MAX_REPORTS = 2048, GPUSEM_FILE_CHARS = 96, GPUSEM_TEXT_CHARS = 112 };

enum gpusem_report_kind {
  GPUSEM_REPORT_UNWRITTEN,
  GPUSEM_REPORT_FALSE,
  GPUSEM_REPORT_UNEQUAL_UNSIGNED,
  GPUSEM_REPORT_UNEQUAL_SIGNED,
  GPUSEM_REPORT_UNEQUAL_DOUBLE,
  GPUSEM_REPORT_WAIT_CONDITION,
  GPUSEM_REPORT_WAIT_PARITY, // `expected` is the parity
  GPUSEM_REPORT_WAIT_TOKEN,
};

struct gpusem_report {
  unsigned kind; // written last, so a report that was cut short stays unwritten
  unsigned line;
  unsigned cta[3];
  unsigned thread[3];
  unsigned long long expected;
  unsigned long long actual;
  char file[GPUSEM_FILE_CHARS];
  char text[GPUSEM_TEXT_CHARS];
};

// Reports stand in the order in which threads began them, so the first is the cause of the rest.
struct gpusem_mailbox {
  unsigned reported;
  unsigned overflowed;
  struct gpusem_report reports[GPUSEM_MAX_REPORTS];
};
