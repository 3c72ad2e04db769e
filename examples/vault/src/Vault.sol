// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";

/// Lends out one asset, and keeps its loan book at 18 decimals.
contract Vault {
    IERC20Metadata public immutable asset;
    uint256 public lent;
    mapping(address => uint256) public owed;

    constructor(IERC20Metadata token) {
        asset = token;
    }

    function lend(address to, uint256 amount) external {
        uint256 booked = amount * 10 ** (18 - asset.decimals());
        lent += booked;
        owed[to] += booked;
        asset.transfer(to, amount);
    }

    function repay(uint256 amount) external {
        asset.transferFrom(msg.sender, address(this), amount);
        uint256 booked = amount * 10 ** (18 - asset.decimals());
        lent -= booked;
        owed[msg.sender] -= booked;
    }

    function nav() external view returns (uint256) {
        uint256 cash = asset.balanceOf(address(this));
        uint256 total = cash + lent;
        return total;
    }
}
