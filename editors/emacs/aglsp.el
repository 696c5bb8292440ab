;;; aglsp.el --- Check Antigravity's files with Eglot  -*- lexical-binding: t -*-

;; Copy this into your init file, then run M-x eglot in a hooks.json or a SKILL.md.
;; Eglot runs one server for a buffer, so this takes the place of any other for these modes.
;; For findings in hook scripts too, add their modes: sh-mode, python-mode, js-mode and so on.
;; Emacs 28 opens JSON in js-mode: add that to the list there.
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((js-json-mode json-mode json-ts-mode markdown-mode yaml-mode yaml-ts-mode)
                 . ("aglsp" :initializationOptions (:runHooks "ask")))))
