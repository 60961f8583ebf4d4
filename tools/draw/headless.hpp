#pragma once

#include <memory>

namespace frusta::tools {

/// A current OpenGL 4.5 context that needs no display. The driver is loaded only now, so other commands need none.
class HeadlessContext {
public:
    HeadlessContext();

private:
    std::unique_ptr<void, void (*)(void*)> display_;
};

} // namespace frusta::tools
