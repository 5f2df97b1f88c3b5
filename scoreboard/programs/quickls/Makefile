CXXFLAGS ?= -O2 -g
SRCS = src/main.cc src/working_files.cc src/diagnostics.cc

quickls: $(SRCS) $(wildcard src/*.hh src/util/*.hh)
	$(CXX) -std=c++17 $(CXXFLAGS) -o $@ $(SRCS)
