#pragma once

#include "util/signal.hh"

#include <map>
#include <string>

namespace qls {
struct WorkingFile {
  std::string uri, scheme, content;
  int version = 0;
};

struct TextEdit {
  size_t offset, length;
  std::string newText;
};

struct WorkingFiles {
  void onOpen(const std::string &uri, std::string content);
  void onChange(const std::string &uri, const TextEdit &edit);

  Signal<const WorkingFile &> changed;

private:
  std::map<std::string, WorkingFile> files;
};
} // namespace qls
