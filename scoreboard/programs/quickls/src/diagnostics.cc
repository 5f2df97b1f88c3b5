#include "diagnostics.hh"

#include "util/text.hh"

namespace qls {
void DiagnosticScheduler::attach(WorkingFiles &wfiles) {
  wfiles.changed.connect([this](const WorkingFile &wf) {
    if (wf.scheme != "file")
      return;
    latest[wf.uri] = wf.version;
    Request req{wf.uri, wf.version, {}};
    req.lines = split(wf.content, '\n'); // HOLDER: DiagnosticScheduler::attach
    pending.push_back(std::move(req));
  });
}

void DiagnosticScheduler::lint(const Request &req) {
  auto &diags = published[req.uri];
  diags.clear();
  int n = 0;
  for (const std::string &line : req.lines) {
    if (line.size() > 80)
      diags.push_back({n, "line is longer than 80 columns"});
    if (startsWith(line, "using namespace"))
      diags.push_back({n, "using-directive at file scope"});
    n++;
  }
}

size_t DiagnosticScheduler::onIdle() {
  for (; !pending.empty(); pending.pop_front())
    if (const Request &req = pending.front(); req.version == latest[req.uri])
      lint(req);
  size_t total = 0;
  for (auto &[uri, diags] : published)
    total += diags.size();
  return total;
}
} // namespace qls
