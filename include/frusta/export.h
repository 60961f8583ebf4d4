#pragma once

/* Apple's C++ library has std::pmr from these versions on. */
#if defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) && __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ < 140000
#error "frusta needs macOS 14 or later: raise the deployment target."
#elif defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__) && __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__ < 170000
#error "frusta needs iOS 17 or later: raise the deployment target."
#endif

/* Marks what a shared build exports. The build defines FRUSTA_SHARED for the library and its users. */
#if !defined(FRUSTA_SHARED)
#define FRUSTA_API
#elif !defined(_WIN32)
#define FRUSTA_API __attribute__((visibility("default")))
#elif defined(FRUSTA_BUILDING)
#define FRUSTA_API __declspec(dllexport)
#else
#define FRUSTA_API __declspec(dllimport)
#endif
