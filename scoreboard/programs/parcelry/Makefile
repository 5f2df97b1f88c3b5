parcelry: main.cpp depot.cpp
	$(CXX) $(CXXFLAGS) -o $@ $^
