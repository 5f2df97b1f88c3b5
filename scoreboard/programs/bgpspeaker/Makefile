CXXFLAGS ?= -O2 -g
CPPFLAGS += -I.
SRCS = main.cpp bgp/Peer.cpp bgp/Rib.cpp

bgpspeaker: $(SRCS)
	$(CXX) -std=c++17 -Wall $(CPPFLAGS) $(CXXFLAGS) -o $@ $(SRCS)

clean:
	rm -f bgpspeaker
