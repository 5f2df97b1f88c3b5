mazerun: main.cpp solver.cpp
	$(CXX) $(CXXFLAGS) -o $@ $^
