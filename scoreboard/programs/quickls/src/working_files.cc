#include "working_files.hh"

#include "util/text.hh"

namespace qls {
void WorkingFiles::onOpen(const std::string &uri, std::string content) {
  WorkingFile &wf = files[uri];
  wf.uri = uri;
  wf.scheme = split(uri, ':').front();
  wf.content = std::move(content);
  changed(wf);
}

void WorkingFiles::onChange(const std::string &uri, const TextEdit &edit) {
  auto it = files.find(uri);
  if (it == files.end() || edit.offset > it->second.content.size())
    return;
  WorkingFile &wf = it->second;
  wf.content.replace(edit.offset, edit.length, edit.newText);
  wf.version++;
  changed(wf);
}
} // namespace qls
