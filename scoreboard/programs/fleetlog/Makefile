fleetlog: main.cpp recorder.cpp telemetry.pb.cc
	$(CXX) $(CXXFLAGS) -o $@ $^ -lprotobuf -pthread

telemetry.pb.cc: telemetry.proto
	protoc --cpp_out=. $<
