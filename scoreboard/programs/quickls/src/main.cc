#include "diagnostics.hh"

#include <cstdio>

using namespace qls;

namespace {
std::string sampleSource(int functions) {
  std::string s = "using namespace std;\n";
  for (int i = 0; i < functions; i++) {
    s += "static int handleRequest" + std::to_string(i) + "(Context &ctx, int flags) {\n";
    s += "  return ctx.dispatch(flags | " + std::to_string(i * 8) + ");\n}\n";
  }
  return s;
}

std::string uriOf(int i) { return "file:///project/src/handler" + std::to_string(i) + ".cc"; }
} // namespace

int main() {
  WorkingFiles wfiles;
  DiagnosticScheduler scheduler;
  scheduler.attach(wfiles);
  for (int i = 0; i < 16; i++)
    wfiles.onOpen(uriOf(i), sampleSource(120));
  scheduler.onIdle();

  // One didChange per keystroke.
  for (size_t i = 0; i < 170; i++)
    wfiles.onChange(uriOf(3), {i, 0, i < 2 ? "/" : std::string(1, 'a' + i % 26)});
  printf("%zu diagnostics\n", scheduler.onIdle());
}
