trussfit: main.cpp model.cpp
	$(CXX) $(CXXFLAGS) -I/usr/include/eigen3 -o $@ $^
