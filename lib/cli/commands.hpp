// Each command has a file of its own, and a line in main.cpp. It returns the exit status.
#pragma once

#include "arguments.hpp"

namespace stripehmm::cli {

int score_command(Arguments& arguments);
int check_command(Arguments& arguments);
int align_command(Arguments& arguments);
int decode_command(Arguments& arguments);
int counts_command(Arguments& arguments);
int convert_command(Arguments& arguments);
int emit_command(Arguments& arguments);
int train_command(Arguments& arguments);
int search_command(Arguments& arguments);
int scan_command(Arguments& arguments);
int merge_command(Arguments& arguments);

}  // namespace stripehmm::cli
