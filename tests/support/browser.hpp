// Opens a page in headless Chromium.
#pragma once

#include <cstdlib>
#include <string>

#include "support/support.hpp"

namespace warptab::testing {

inline bool has_browser() { return std::system("command -v chromium >/dev/null") == 0; }

#define WARPTAB_SKIP_WITHOUT_BROWSER() \
  if (!::warptab::testing::has_browser()) GTEST_SKIP() << "chromium is not installed"

/// The value of a JavaScript expression on a page of the scratch folder, once that is laid out in a window 1200
/// pixels wide. Reports allow no scripts, so an outer page frames the report, and `page` stands for its document.
inline std::string evaluate_in_browser(const Scratch& scratch, const std::string& file, const std::string& expression) {
  const std::string script = "<script>function ask(page) { answer.textContent = (" + expression + "); }</script>";
  scratch.write("frame.html", "<pre id=answer></pre>" + script + "<iframe width=1200 height=900 src='" + file +
                                  "' onload='ask(this.contentDocument)'></iframe>");
  const Outcome browser = scratch.run(
      "timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--host-resolver-rules='MAP * ~NOTFOUND' --allow-file-access-from-files --user-data-dir=profile "
      "--dump-dom \"file://$PWD/frame.html\"");
  const std::string opening = "<pre id=\"answer\">";
  const std::size_t begin = browser.out.find(opening);
  if (begin == std::string::npos) return "chromium failed: " + browser.err;
  return browser.out.substr(begin + opening.size(), browser.out.find("</pre>", begin) - begin - opening.size());
}

}  // namespace warptab::testing
