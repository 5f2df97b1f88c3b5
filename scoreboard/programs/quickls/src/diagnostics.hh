#pragma once

#include "working_files.hh"

#include <deque>

namespace qls {
struct Diagnostic {
  int line;
  std::string message;
};

// Lints buffers once the client has gone quiet.
class DiagnosticScheduler {
public:
  void attach(WorkingFiles &wfiles);
  size_t onIdle();

private:
  struct Request {
    std::string uri;
    int version;
    std::vector<std::string> lines;
  };
  void lint(const Request &req);

  std::deque<Request> pending;
  std::map<std::string, int> latest;
  std::map<std::string, std::vector<Diagnostic>> published;
};
} // namespace qls
